/* A call's own copy of its two numbers, which frees the caller's outputs to overlap its inputs.
 *
 * On a small CPU these loops cost more than the core's whole job, so each serves both numbers.
 */
#ifndef XGCD_OPERANDS_H
#define XGCD_OPERANDS_H

#include "../words.h"

typedef struct operands {
    uint32_t x[MAX_WORDS], m[MAX_WORDS];
} operands;

/* Copies x and m modulo 2^bits. Returns a mask for "one of them did not fit". */
static inline uint32_t operands_copy(operands *copy, const uint32_t *x, const uint32_t *m,
                                     size_t bits)
{
    const size_t top = XGCD_WORDS(bits) - 1;
    const uint32_t x_top = x[top], m_top = m[top], kept = top_word_bits(bits);
    for (size_t i = 0; i < top; i++) {
        copy->x[i] = x[i];
        copy->m[i] = m[i];
    }
    copy->x[top] = x_top & kept;
    copy->m[top] = m_top & kept;
    return mask_if_nonzero((x_top | m_top) & ~kept);
}

/* Clears n words of each. */
static inline void operands_clear(volatile operands *copy, size_t n)
{
    for (size_t i = 0; i < n; i++) {
        copy->x[i] = 0;
        copy->m[i] = 0;
    }
}

/* The same, and in that pass it zeroes `out` unless the mask is true. */
static inline void operands_clear_and_keep_if(volatile operands *copy, uint32_t mask, uint32_t *out,
                                              size_t n)
{
    for (size_t i = 0; i < n; i++) {
        copy->x[i] = 0;
        copy->m[i] = 0;
        out[i] &= mask;
    }
}

#endif
