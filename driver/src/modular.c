#include "modular.h"

#include "multiply.h"

/* Brings a number below 2m into [0, m). Its n words are `a`, and `top` is the bit above them. */
static void reduce_once(uint32_t *a, uint32_t top, const uint32_t *m, size_t n)
{
    const uint32_t borrow = xgcd_words_subtract(a, a, m, n);
    xgcd_words_add_multiple(a, m, value_barrier(borrow & ~top), n);
}

static void double_modulo(uint32_t *a, const uint32_t *m, size_t n)
{
    reduce_once(a, xgcd_words_add(a, a, a, n), m, n);
}

/* Each round adds the multiple of m that clears the lowest word, and drops that word. */
void xgcd_montgomery_product(uint32_t *out, const uint32_t *a, const uint32_t *b, const uint32_t *m,
                             size_t n)
{
    const uint32_t clearing = 0u - xgcd_word_inverse(m[0]);
    uint32_t top = 0;
    words_clear(out, n);
    if (!b)
        xgcd_words_add(out, out, a, n);
    for (size_t i = 0; i < n; i++) {
        uint64_t high = top;
        if (b)
            high += xgcd_words_add_multiple(out, b, a[i], n);
        high += xgcd_words_add_multiple(out, m, multiply_low(out[0], clearing), n);
        for (size_t j = 1; j < n; j++)
            out[j - 1] = value_barrier(out[j]); /* Or the loop may become a call to memmove. */
        out[n - 1] = (uint32_t)high;
        top = (uint32_t)(high >> 32);
    }
    reduce_once(out, top, m, n);
}

void xgcd_modular_product(uint32_t *out, const uint32_t *a, const uint32_t *b, const uint32_t *m,
                          size_t n)
{
    words_clear(out, n);
    for (size_t i = 32 * n; i-- > 0;) {
        double_modulo(out, m, n);
        const uint32_t bit = value_barrier(a[i / 32] >> (i % 32) & 1u);
        reduce_once(out, xgcd_words_add_multiple(out, b, bit, n), m, n);
    }
}

void xgcd_modular_power_of_two(uint32_t *out, size_t exponent, const uint32_t *m, size_t n)
{
    words_clear(out, n);
    out[0] = 1;
    reduce_once(out, 0, m, n);
    while (exponent--)
        double_modulo(out, m, n);
}
