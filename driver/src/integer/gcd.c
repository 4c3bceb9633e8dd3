/* The GCD of any two numbers, in constant time. */
#include "../arguments.h"
#include "../bingcd/bingcd.h"
#include "operands.h"
#include "solve.h"

typedef void shift_function(uint32_t mask, uint32_t *a, size_t count, size_t n);

/* Shifts by a secret count below `bits`, with one pass for each bit of the count. */
static void shift_secretly(shift_function *shift_if, uint32_t *a, uint32_t count, size_t bits)
{
    for (size_t stage = 1; stage < bits; stage *= 2, count /= 2)
        shift_if(mask_if_odd(count), a, stage, XGCD_WORDS(bits));
}

static void swap_if(uint32_t mask, uint32_t *a, uint32_t *b, size_t n)
{
    for (size_t i = 0; i < n; i++) {
        const uint32_t difference = (a[i] ^ b[i]) & mask;
        a[i] ^= difference;
        b[i] ^= difference;
    }
}

static OPAQUE xgcd_status gcd(const xgcd_device *device, uint32_t *g, const uint32_t *a,
                              const uint32_t *b, size_t bits, xgcd_report *report, operands *own,
                              stack_use *stack)
{
    const xgcd_status refusal = check_arguments(g && a && b, bits);
    if (refusal != XGCD_OK)
        return refuse_number(refusal, g, bits, report);

    xgcd_note_stack(stack, COMPUTING_BYTES);
    const size_t n = XGCD_WORDS(bits);
    const uint32_t bad = operands_copy(own, a, b, bits);
    uint32_t *x = own->x, *m = own->m;

    /* Without their common factors of two, one of the numbers is odd, unless both are 0. */
    const uint32_t twos = xgcd_words_common_twos(x, m, n);
    shift_secretly(xgcd_words_shift_right_if, x, twos, bits);
    shift_secretly(xgcd_words_shift_right_if, m, twos, bits);
    swap_if(mask_if_odd(x[0]), x, m, n);
    const uint32_t nonzero = mask_if_odd(m[0]);
    m[0] |= 1u;

    xgcd_job job;
    job_init(&job, x, m, bits, stack);
    job.g = g;
    solve(device, &job, xgcd_bingcd, report);
    shift_secretly(xgcd_words_shift_left_if, g, twos, bits);

    operands_clear_and_keep_if(own, nonzero & ~bad, g, n);
    return bad_operand_if(bad, XGCD_OK);
}

xgcd_status xgcd_gcd(const xgcd_device *device, uint32_t *g, const uint32_t *a, const uint32_t *b,
                     size_t bits, xgcd_report *report)
{
    operands own;
    stack_use stack = NO_STACK_USE;
    return scrub(gcd(device, g, a, b, bits, report, &own, &stack), &stack);
}
