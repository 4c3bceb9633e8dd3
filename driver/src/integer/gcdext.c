/* The extended GCD of public numbers, with the cofactors of GMP's mpz_gcdext.
 *
 * With m odd, all solutions of u*x + w*m = g have the same u modulo the odd number m/g. The one
 * with the least |u| is GMP's, its special cases included, provided that m is b when both are odd.
 */
#include "../arguments.h"
#include "../bingcd/bingcd.h"
#include "operands.h"
#include "solve.h"

#define ALWAYS UINT32_MAX

static size_t bit_length(const uint32_t *a, size_t n)
{
    while (n > 1 && a[n - 1] == 0)
        n--;
    size_t length = 32 * (n - 1);
    for (uint32_t top = a[n - 1]; top != 0; top >>= 1)
        length++;
    return length;
}

static int is_less(const uint32_t *a, const uint32_t *b, size_t n)
{
    while (n > 1 && a[n - 1] == b[n - 1])
        n--;
    return a[n - 1] < b[n - 1];
}

/* a = a mod d, one bit of the quotient at a time. `d` is shifted up, and ends as it began. */
static void reduce(uint32_t *a, uint32_t *d, size_t n)
{
    if (is_less(a, d, n))
        return;
    size_t shift = bit_length(a, n) - bit_length(d, n);
    xgcd_words_shift_left_if(ALWAYS, d, shift, n);
    for (;;) {
        if (!is_less(a, d, n))
            xgcd_words_subtract(a, a, d, n);
        if (shift-- == 0)
            return;
        xgcd_words_shift_right_if(ALWAYS, d, 1, n);
        /* Both only shrink, so a top word that is 0 in both stays so. */
        if (n > 1 && (a[n - 1] | d[n - 1]) == 0)
            n--;
    }
}

/* Replaces u, which is below m, by the value nearest to 0 that equals it modulo m/g. */
static void minimise(xgcd_int *u, const uint32_t *m, const uint32_t *g, uint32_t *scratch,
                     size_t bits)
{
    const size_t n = XGCD_WORDS(bits);
    uint32_t *period = scratch;
    words_truncate(period, m, bits);
    xgcd_words_divide_exactly(period, g, n);
    reduce(u->words, period, n);

    uint32_t *negated = scratch;
    xgcd_words_subtract(negated, period, u->words, n);
    u->negative = is_less(negated, u->words, n);
    if (u->negative)
        words_truncate(u->words, negated, bits);
}

/* w = (g - u*x)/m, which is positive unless u is. */
static void other_cofactor(xgcd_int *w, const xgcd_int *u, const device_job *job)
{
    const size_t n = XGCD_WORDS(job->bits);
    words_truncate(w->words, u->words, job->bits);
    xgcd_words_multiply(w->words, job->x, n);
    w->negative = !u->negative && words_nonzero(u->words, n);
    if (w->negative)
        xgcd_words_subtract(w->words, w->words, job->g, n);
    else
        xgcd_words_add(w->words, w->words, job->g, n);
    xgcd_words_divide_exactly(w->words, job->m, n);
}

/* g = gcd(x, m) = u*x + w*m, for an odd m. */
static void bezout(const xgcd_device *device, xgcd_int *g, xgcd_int *u, xgcd_int *w,
                   const uint32_t *x, const uint32_t *m, size_t bits, xgcd_report *report)
{
    stack_use stack = NO_STACK_USE; /* Public numbers need no scrub. */
    device_job job;
    job_init(&job, x, m, bits, &stack);
    job.variable_time = 1;
    job.needs = JOB_NEEDS_GCD;
    job.g = g->words;
    job.v = u->words;
    solve(&job, xgcd_job_run(device, &job), xgcd_bingcd_var, report);
    g->negative = 0;
    minimise(u, m, g->words, w->words, bits);
    other_cofactor(w, u, &job);
}

/* Gives a cofactor its operand's sign. Zero is never negative. */
static void apply_sign(xgcd_int *cofactor, int negative, size_t n)
{
    cofactor->negative = cofactor->negative != negative && words_nonzero(cofactor->words, n);
}

xgcd_status xgcd_gcdext_var(const xgcd_device *device, xgcd_int *g, xgcd_int *x, xgcd_int *y,
                            const xgcd_int *a, const xgcd_int *b, size_t bits,
                            xgcd_report *report)
{
    operands own;
    const int distinct = g != x && g != y && x != y;
    xgcd_status refusal = check_arguments(g && x && y && a && b && distinct, bits);
    if (refusal == XGCD_OK && operands_copy(&own, a->words, b->words, bits))
        refusal = XGCD_BAD_OPERAND;
    if (refusal != XGCD_OK) {
        int_set_zero(g, bits);
        int_set_zero(x, bits);
        int_set_zero(y, bits);
        return xgcd_refuse(refusal, NULL, 0, report);
    }

    const size_t n = XGCD_WORDS(bits);
    const int a_negative = a->negative != 0, b_negative = b->negative != 0;
    uint32_t *first = own.x, *second = own.m;
    const size_t twos = xgcd_words_common_twos(first, second, n);
    xgcd_words_shift_right_if(ALWAYS, first, twos, n);
    xgcd_words_shift_right_if(ALWAYS, second, twos, n);

    if (second[0] & 1u) {
        bezout(device, g, x, y, first, second, bits, report);
    } else if (first[0] & 1u) {
        bezout(device, g, y, x, second, first, bits, report);
    } else {
        /* Both are 0. A stand-in runs, so that every accepted call has a path to report. */
        second[0] = 1;
        bezout(device, g, x, y, first, second, bits, report);
        int_set_zero(g, bits);
        int_set_zero(y, bits);
    }

    xgcd_words_shift_left_if(ALWAYS, g->words, twos, n);
    apply_sign(x, a_negative, n);
    apply_sign(y, b_negative, n);
    return XGCD_OK;
}
