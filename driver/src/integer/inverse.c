/* The inverse modulo any number, from a job, whose modulus must be odd. */
#include "../bingcd/bingcd.h"
#include "inversion.h"

/* Turns t = m^-1 mod x into x^-1 mod m, for an even m and an odd x.
 *
 * x divides 1 + m(x - t), and x times the quotient is 1 modulo m. For 1 <= t <= x the quotient is
 * below m, so the low n words of the product are enough to find it. */
static NOINLINE void swap_inverse(uint32_t *t, const uint32_t *x, const uint32_t *m, size_t n)
{
    t[0] |= 1u & ~words_nonzero(t, n); /* Modulo x = 1, the inverse comes as 0. */
    xgcd_words_subtract(t, x, t, n);
    xgcd_words_multiply(t, m, n);
    t[0] |= 1u; /* This adds 1, since the product is even. */
    xgcd_words_divide_exactly(t, x, n);
}

/* For an even m, the two numbers change places. */
ALWAYS_INLINE void pose(problem *p, const uint32_t *x, const uint32_t *m)
{
    operands *own = p->own;
    const int swapped = !(m[0] & 1u);
    p->notes.swapped = swapped;
    p->notes.bad = operands_copy(own, swapped ? m : x, swapped ? x : m, p->job.bits);
    p->notes.solvable = UINT32_MAX;
    if (swapped) {
        xgcd_note_stack(p->job.stack, COMPUTING_BYTES);
        p->job.needs = JOB_NEEDS_ANY_MODULUS;
        p->notes.bad |= ~words_nonzero(own->x, XGCD_WORDS(p->job.bits));
        p->notes.solvable = mask_if_odd(own->m[0]);
        own->m[0] |= 1u;
    }
}

ALWAYS_INLINE void find(problem *p, xgcd_status outcome, uint32_t *out, xgcd_report *report)
{
    solve(&p->job, outcome, p->fallback, report);
    if (p->notes.swapped) {
        xgcd_note_stack(p->job.stack, COMPUTING_BYTES);
        swap_inverse(out, p->own->m, p->own->x, XGCD_WORDS(p->job.bits));
    }
}

ALWAYS_INLINE xgcd_status conclude(problem *p, uint32_t *out)
{
    const uint32_t found = p->notes.solvable & p->job.coprime, bad = p->notes.bad;
    operands_clear_and_keep_if(p->own, found & ~bad, out, XGCD_WORDS(p->job.bits));
    return bad_operand_if(bad, mask_select(found, XGCD_OK, XGCD_NO_INVERSE));
}

/* The same, for the other files. */
void xgcd_pose_inverse(problem *p, const uint32_t *x, const uint32_t *m)
{
    pose(p, x, m);
}

void xgcd_find_inverse(problem *p, xgcd_status outcome, uint32_t *out, xgcd_report *report)
{
    find(p, outcome, out, report);
}

xgcd_status xgcd_conclude_inverse(problem *p, uint32_t *out)
{
    return conclude(p, out);
}

xgcd_status xgcd_answer_inverse(problem *p, xgcd_status outcome, uint32_t *out, xgcd_report *report)
{
    xgcd_find_inverse(p, outcome, out, report);
    return xgcd_conclude_inverse(p, out);
}

ALWAYS_INLINE xgcd_status inverse_job(inversion *task, operands *own, stack_use *stack,
                                      xgcd_fallback *fallback)
{
    problem p;
    problem_init(&p, own, NULL, task->call.bits, fallback, stack);
    p.job.variable_time = (task->call.options & XGCD_CALL_VARIABLE_TIME) != 0;
    pose(&p, task->call.x, task->call.m);
    const xgcd_status outcome = inversion_run(task, problem_job(&p, task->out));
    find(&p, outcome, task->out, task->report);
    return conclude(&p, task->out);
}

xgcd_status xgcd_inverse_job(inversion *task, operands *own, stack_use *stack)
{
    return inverse_job(task, own, stack, xgcd_bingcd);
}

xgcd_status xgcd_inverse_job_var(inversion *task, operands *own, stack_use *stack)
{
    return inverse_job(task, own, stack, xgcd_bingcd_var);
}
