/* The GCD of any two numbers, in constant time. */
#include "../arguments.h"
#include "../bingcd/bingcd.h"
#include "problem.h"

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

/* Without their common factors of two, one of the numbers is odd, unless both are 0. */
void xgcd_pose_gcd(problem *p, const uint32_t *a, const uint32_t *b)
{
    const size_t bits = p->job.bits, n = XGCD_WORDS(bits);
    uint32_t *x = p->own->x, *m = p->own->m;
    xgcd_note_stack(p->job.stack, COMPUTING_BYTES);
    p->notes.bad = operands_copy(p->own, a, b, bits);
    const uint32_t twos = p->notes.twos = xgcd_words_common_twos(x, m, n);
    shift_secretly(xgcd_words_shift_right_if, x, twos, bits);
    shift_secretly(xgcd_words_shift_right_if, m, twos, bits);
    swap_if(mask_if_odd(x[0]), x, m, n);
    p->notes.solvable = mask_if_odd(m[0]);
    m[0] |= 1u;
    p->job.needs = JOB_NEEDS_GCD;
}

xgcd_status xgcd_answer_gcd(problem *p, xgcd_status outcome, uint32_t *out, xgcd_report *report)
{
    const size_t bits = p->job.bits;
    xgcd_note_stack(p->job.stack, COMPUTING_BYTES);
    solve(&p->job, outcome, p->fallback, report);
    shift_secretly(xgcd_words_shift_left_if, out, p->notes.twos, bits);
    operands_clear_and_keep_if(p->own, p->notes.solvable & ~p->notes.bad, out, XGCD_WORDS(bits));
    return bad_operand_if(p->notes.bad, XGCD_OK);
}

static OPAQUE xgcd_status gcd(const xgcd_device *device, uint32_t *g, const uint32_t *a,
                              const uint32_t *b, size_t bits, xgcd_report *report, operands *own,
                              stack_use *stack)
{
    const xgcd_status refusal = check_arguments(g && a && b, bits);
    if (refusal != XGCD_OK)
        return refuse_number(refusal, g, bits, report);

    problem p;
    problem_init(&p, own, NULL, bits, xgcd_bingcd, stack);
    xgcd_pose_gcd(&p, a, b);
    return xgcd_answer_gcd(&p, xgcd_job_run(device, problem_job(&p, g)), g, report);
}

xgcd_status xgcd_gcd(const xgcd_device *device, uint32_t *g, const uint32_t *a, const uint32_t *b,
                     size_t bits, xgcd_report *report)
{
    operands own;
    stack_use stack = NO_STACK_USE;
    return scrub(gcd(device, g, a, b, bits, report, &own, &stack), &stack);
}
