/* Decisions without branches. A mask is a word of all ones for true, or of all zeros for false. */
#ifndef XGCD_MASK_H
#define XGCD_MASK_H

#include <stdint.h>

/* `value`, with all that the optimiser knew of it forgotten. A compiler that can tell that a word
 * is a mask may turn arithmetic on it back into a branch. */
static inline uint32_t value_barrier(uint32_t value)
{
#if defined(__GNUC__) && !defined(XGCD_PORTABLE)
    __asm__("" : "+r"(value));
    return value;
#else
    volatile uint32_t hidden = value;
    return hidden;
#endif
}

static inline uint32_t mask_if_odd(uint32_t word)
{
    return value_barrier(0u - (word & 1u));
}

static inline uint32_t mask_if_nonzero(uint32_t word)
{
    /* Only for 0 do both a word and its negative have a clear top bit. */
    return mask_if_odd(value_barrier(word | (0u - word)) >> 31);
}

/* `value`, which comes from secrets, but tells nothing of them and so may steer a branch. */
uint32_t xgcd_declassify(uint32_t value);

static inline uint32_t mask_select(uint32_t mask, uint32_t if_true, uint32_t if_false)
{
    return if_false ^ (mask & (if_true ^ if_false));
}

#endif
