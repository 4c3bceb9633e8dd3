/* Arithmetic modulo a secret m of n words, in constant time. */
#ifndef XGCD_MODULAR_H
#define XGCD_MODULAR_H

#include "words.h"

/* out = a * b / 2^(32n) mod m, for an odd m, any a, and a b that is at most m or is NULL for 1.
 * `out` overlaps no input. */
void xgcd_montgomery_product(uint32_t *out, const uint32_t *a, const uint32_t *b, const uint32_t *m,
                             size_t n);

/* out = a * b mod m, for any m and a, and b below m. It takes one bit of `a` at a time, and so is
 * far slower. `out` overlaps no input. */
void xgcd_modular_product(uint32_t *out, const uint32_t *a, const uint32_t *b, const uint32_t *m,
                          size_t n);

/* out = 2^exponent mod m, for a public exponent. */
void xgcd_modular_power_of_two(uint32_t *out, size_t exponent, const uint32_t *m, size_t n);

#endif
