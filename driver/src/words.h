/* Numbers of n >= 1 words, in constant time: only `n` and `bits` steer a branch or an address.
 *
 * Arithmetic is modulo 2^(32n). The passes that lie on every call's path are inline.
 */
#ifndef XGCD_WORDS_H
#define XGCD_WORDS_H

#include "mask.h"
#include "xgcd.h"

#define MAX_WORDS XGCD_WORDS(XGCD_MAX_BITS)

/* The bits of the last word that lie below 2^bits. */
static inline uint32_t top_word_bits(size_t bits)
{
    return UINT32_MAX >> ((0u - bits) % 32);
}

/* out = a mod 2^bits. Returns the bits that were dropped, so 0 if `a` fits. */
static inline uint32_t words_truncate(uint32_t *out, const uint32_t *a, size_t bits)
{
    const size_t top = XGCD_WORDS(bits) - 1;
    const uint32_t last = a[top], kept = top_word_bits(bits);
    for (size_t i = 0; i < top; i++)
        out[i] = a[i];
    out[top] = last & kept;
    return last & ~kept;
}

/* Zeroes `a`, even where nothing reads it afterwards. Here n may be 0. */
static inline void words_clear(uint32_t *a, size_t n)
{
    volatile uint32_t *word = a;
    for (size_t i = 0; i < n; i++)
        word[i] = 0;
}

/* Zeroes as much of `number`, which may be NULL, as a call with this `bits` writes. */
static inline void int_set_zero(xgcd_int *number, size_t bits)
{
    if (number) {
        number->negative = 0;
        words_clear(number->words, XGCD_WORDS(bits < XGCD_INT_BITS ? bits : XGCD_INT_BITS));
    }
}

/* Zeroes `a` unless the mask is true. */
static inline void words_keep_if(uint32_t mask, uint32_t *a, size_t n)
{
    for (size_t i = 0; i < n; i++)
        a[i] &= mask;
}

/* A mask for a != 0. Here n may be 0. */
static inline uint32_t words_nonzero(const uint32_t *a, size_t n)
{
    uint32_t any = 0;
    for (size_t i = 0; i < n; i++)
        any |= a[i];
    return mask_if_nonzero(any);
}

/* One step of a checksum. Any one wrong word changes it, but chosen words can collide. */
static inline uint32_t checksum_step(uint32_t sum, uint32_t word)
{
    sum += word;
    sum ^= sum << 13;
    sum ^= sum >> 17;
    return sum + (sum << 5);
}

/* out = a + b and out = a - b. `out` may be `a` or `b`. They return the carry or the borrow. */
uint32_t xgcd_words_add(uint32_t *out, const uint32_t *a, const uint32_t *b, size_t n);
uint32_t xgcd_words_subtract(uint32_t *out, const uint32_t *a, const uint32_t *b, size_t n);

/* a += b * factor. It returns the word that is carried out. */
uint32_t xgcd_words_add_multiple(uint32_t *a, const uint32_t *b, uint32_t factor, size_t n);

/* d^-1 mod 2^32, for an odd d. */
uint32_t xgcd_word_inverse(uint32_t d);

/* a = a * b. */
void xgcd_words_multiply(uint32_t *a, const uint32_t *b, size_t n);

/* a = a / d for an odd d. If d divides the number of which `a` holds the low n words, these are the
 * low n words of the quotient. */
void xgcd_words_divide_exactly(uint32_t *a, const uint32_t *d, size_t n);

/* Shifts by a public count, if the mask is true. */
void xgcd_words_shift_left_if(uint32_t mask, uint32_t *a, size_t count, size_t n);
void xgcd_words_shift_right_if(uint32_t mask, uint32_t *a, size_t count, size_t n);

/* The zero bits at the low end of both numbers. If both are 0, it is at least 32n. */
uint32_t xgcd_words_common_twos(const uint32_t *a, const uint32_t *b, size_t n);

#endif
