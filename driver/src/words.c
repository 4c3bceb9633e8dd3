#include "words.h"

#include "multiply.h"

uint32_t xgcd_words_add(uint32_t *out, const uint32_t *a, const uint32_t *b, size_t n)
{
    uint32_t carry = 0;
    for (size_t i = 0; i < n; i++) {
        const uint64_t sum = (uint64_t)a[i] + b[i] + carry;
        out[i] = (uint32_t)sum;
        carry = (uint32_t)(sum >> 32);
    }
    return carry;
}

uint32_t xgcd_words_subtract(uint32_t *out, const uint32_t *a, const uint32_t *b, size_t n)
{
    uint32_t borrow = 0;
    for (size_t i = 0; i < n; i++) {
        const uint64_t difference = (uint64_t)a[i] - b[i] - borrow;
        out[i] = (uint32_t)difference;
        borrow = value_barrier((uint32_t)(difference >> 32)) & 1u;
    }
    return borrow;
}

uint32_t xgcd_words_add_multiple(uint32_t *a, const uint32_t *b, uint32_t factor, size_t n)
{
    uint32_t carry = 0;
    for (size_t i = 0; i < n; i++) {
        const uint64_t sum = multiply_wide(b[i], factor) + a[i] + carry;
        a[i] = (uint32_t)sum;
        carry = (uint32_t)(sum >> 32);
    }
    return carry;
}

void xgcd_words_multiply(uint32_t *a, const uint32_t *b, size_t n)
{
    /* Word i of `a` affects only words i and up, so from the top down it can be done in place. */
    for (size_t i = n; i-- > 0;) {
        const uint32_t factor = a[i];
        a[i] = 0;
        xgcd_words_add_multiple(a + i, b, factor, n - i);
    }
}

/* An odd d is its own inverse modulo 2^3, and a Newton step doubles the bits. */
uint32_t xgcd_word_inverse(uint32_t d)
{
    uint32_t inverse = d;
    for (int bits = 3; bits < 32; bits *= 2)
        inverse = multiply_low(inverse, 2u - multiply_low(d, inverse));
    return inverse;
}

/* Hensel's division: from the low end, each word of the quotient is the one that cancels a word of
 * `a`. It runs on the complement, since a - q*d = ~(~a + q*d). */
void xgcd_words_divide_exactly(uint32_t *a, const uint32_t *d, size_t n)
{
    const uint32_t inverse = xgcd_word_inverse(d[0]);
    for (size_t i = 0; i < n; i++)
        a[i] = ~a[i];
    for (size_t i = 0; i < n; i++) {
        const uint32_t quotient = multiply_low(~a[i], inverse);
        xgcd_words_add_multiple(a + i, d, quotient, n - i);
        a[i] = quotient;
    }
}

/* Word i of `a`, which is 0 past either end. An index below 0 has wrapped to one above n. */
static uint32_t word_at(const uint32_t *a, size_t i, size_t n)
{
    return i < n ? a[i] : 0;
}

/* In both shifts, the neighbouring word moves in two steps, since C cannot shift by 32. */
void xgcd_words_shift_left_if(uint32_t mask, uint32_t *a, size_t count, size_t n)
{
    const size_t words = count / 32, rest = count % 32;
    for (size_t i = n; i-- > 0;) {
        const uint32_t high = word_at(a, i - words, n), low = word_at(a, i - words - 1, n);
        a[i] = mask_select(mask, (high << rest) | (low >> 1 >> (31 - rest)), a[i]);
    }
}

void xgcd_words_shift_right_if(uint32_t mask, uint32_t *a, size_t count, size_t n)
{
    const size_t words = count / 32, rest = count % 32;
    for (size_t i = 0; i < n; i++) {
        const uint32_t low = word_at(a, i + words, n), high = word_at(a, i + words + 1, n);
        a[i] = mask_select(mask, (low >> rest) | (high << 1 << (31 - rest)), a[i]);
    }
}

uint32_t xgcd_words_common_twos(const uint32_t *a, const uint32_t *b, size_t n)
{
    uint32_t count = 0, first = 0; /* The lowest word that is not 0. */
    for (size_t i = 0; i < n; i++) {
        first |= (a[i] | b[i]) & ~mask_if_nonzero(first);
        count += 32u & ~mask_if_nonzero(first);
    }
    for (uint32_t half = 16; half > 0; half /= 2) {
        const uint32_t empty = ~mask_if_nonzero(first << (32 - half));
        first = mask_select(empty, first >> half, first);
        count += half & empty;
    }
    return count;
}
