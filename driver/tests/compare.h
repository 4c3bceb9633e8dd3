/* Every public function against GMP, on one set of numbers. */
#ifndef COMPARE_H
#define COMPARE_H

#include <stdio.h> /* GMP declares gmp_fprintf only after this. */

#include <gmp.h>

#include "mock_device.h"

/* Where an output lies. Each buffer is a heap block of just its size, for ASan to guard. */
typedef enum overlap {
    APART,
    ON_FIRST,
    ON_SECOND,
    ON_THIRD,
    ASTRIDE_FIRST, /* One word or byte further on than the input. */
    ASTRIDE_SECOND,
    ASTRIDE_THIRD,
    OVERLAPS
} overlap;

typedef struct comparison {
    /* They fit XGCD_WORDS(bits) words, but may exceed 2^bits. Only xgcd_gcdext_var sees signs. */
    mpz_t a, b;
    mpz_t c; /* The dividend of c/a mod b. */
    size_t bits;
    size_t r_bits; /* For xgcd_prepare_montgomery. */
    mock_kind device;
    overlap place;
    FILE *log; /* If set, gets "inverse gcd x y" from the library, in hex. */
} comparison;

/* Aborts with a message on any difference. */
void compare_with_gmp(const comparison *job);

#endif
