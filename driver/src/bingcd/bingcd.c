/* The GCD and its cofactor, for any odd modulus. docs/firmware/fallback.md explains the method. */
#include "bingcd.h"

#include "cofactors.h"
#include "pair.h"

typedef struct job {
    pair values;
    cofactors cofactors;
    limb modulus_digits[MAX_DIGITS];
    modulus modulus;
    size_t length; /* The digits of a and b that rounds still work on. */
    size_t rounds; /* How many have run. */
    int wants_cofactor;
} job;

static NOINLINE void start(job *j, const uint32_t *x, const uint32_t *m, size_t bits,
                           int wants_cofactor)
{
    j->modulus.digits = j->modulus_digits;
    j->modulus.length = j->length = DIGITS(bits);
    digits_from_words(j->values.a, x, bits);
    digits_from_words(j->modulus_digits, m, bits);
    digits_normalise(j->values.b, j->modulus_digits, j->length);
    j->modulus.minus_inverse = minus_inverse(j->modulus_digits[0]);
    j->rounds = 0;
    j->wants_cofactor = wants_cofactor;
}

static NOINLINE void shorten(job *j)
{
    pair_shorten(&j->values, j->length--);
}

static NOINLINE void run_round(job *j)
{
    pair_round(&j->values, cofactors_slot(&j->cofactors, j->rounds), j->length);
    if (j->wants_cofactor && j->rounds % 2 != 0)
        cofactors_follow(&j->cofactors, &j->modulus, j->rounds);
    j->rounds++;
}

static NOINLINE void finish(job *j, uint32_t *g, uint32_t *v, size_t bits)
{
    const limb b_sign = pair_finish(&j->values, j->modulus.length);
    digits_to_words(g, j->values.b, bits);
    if (j->wants_cofactor) {
        cofactors_finish(&j->cofactors, &j->modulus, j->rounds, b_sign);
        digits_to_words(v, j->cofactors.v, bits);
    }
}

INLINE void clear(job *j)
{
    pair_clear(&j->values, j->modulus.length);
    cofactors_clear(&j->cofactors, j->modulus.length);
    digits_clear(j->modulus_digits, j->modulus.length);
    digits_clear(&j->modulus.minus_inverse, 1);
}

void xgcd_bingcd(uint32_t *g, uint32_t *v, const uint32_t *x, const uint32_t *m, size_t bits,
                 stack_use *stack)
{
    xgcd_note_stack(stack, COMPUTING_BYTES);
    const size_t rounds = rounds_needed(bits);
    job j;
    start(&j, x, m, bits, v != NULL);
    while (j.rounds < rounds) {
        if (top_digit_is_spare(bits, j.rounds, j.length))
            shorten(&j);
        run_round(&j);
    }
    finish(&j, g, v, bits);
    clear(&j);
}

static int is_zero_var(const limb *x, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (x[i] != 0)
            return 0;
    }
    return 1;
}

/* Whether the top digit only repeats the top bit of the one below. */
static int fits_shorter_var(const limb *x, size_t length)
{
    return length > 1 && x[length - 1] + (x[length - 2] >> (DIGIT_BITS - 1)) == 0;
}

void xgcd_bingcd_var(uint32_t *g, uint32_t *v, const uint32_t *x, const uint32_t *m, size_t bits,
                     stack_use *stack)
{
    xgcd_note_stack(stack, COMPUTING_BYTES);
    const size_t rounds = rounds_needed(bits);
    job j;
    start(&j, x, m, bits, v != NULL);
    while (j.rounds < rounds && !is_zero_var(j.values.a, j.length)) {
        while (fits_shorter_var(j.values.a, j.length) && fits_shorter_var(j.values.b, j.length))
            shorten(&j);
        run_round(&j);
    }
    finish(&j, g, v, bits);
    clear(&j);
}
