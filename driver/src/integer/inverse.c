/* The inverse modulo any number, from a job, whose modulus must be odd. */
#include "../arguments.h"
#include "problem.h"

/* Turns t = m^-1 mod x into x^-1 mod m, for an even m and an odd x.
 *
 * x divides 1 + m(x - t), and x times the quotient is 1 modulo m. For 1 <= t <= x the quotient is
 * below m, so the low n words of the product are enough to find it. */
static void swap_inverse(uint32_t *t, const uint32_t *x, const uint32_t *m, size_t n)
{
    t[0] |= 1u & ~words_nonzero(t, n); /* Modulo x = 1, the inverse comes as 0. */
    xgcd_words_subtract(t, x, t, n);
    xgcd_words_multiply(t, m, n);
    t[0] |= 1u; /* This adds 1, since the product is even. */
    xgcd_words_divide_exactly(t, x, n);
}

/* For an even m, the two numbers change places. */
void xgcd_pose_inverse(problem *p, const uint32_t *x, const uint32_t *m)
{
    operands *own = p->own;
    const int swapped = !(m[0] & 1u);
    p->notes.swapped = swapped;
    p->notes.bad = operands_copy(own, swapped ? m : x, swapped ? x : m, p->job.bits);
    p->notes.solvable = UINT32_MAX;
    if (swapped) {
        xgcd_note_stack(p->job.stack, COMPUTING_BYTES);
        p->notes.bad |= ~words_nonzero(own->x, XGCD_WORDS(p->job.bits));
        p->notes.solvable = mask_if_odd(own->m[0]);
        own->m[0] |= 1u;
    }
}

void xgcd_find_inverse(problem *p, xgcd_status outcome, uint32_t *out, xgcd_report *report)
{
    solve(&p->job, outcome, p->fallback, report);
    if (p->notes.swapped) {
        xgcd_note_stack(p->job.stack, COMPUTING_BYTES);
        swap_inverse(out, p->own->m, p->own->x, XGCD_WORDS(p->job.bits));
    }
}

xgcd_status xgcd_conclude_inverse(problem *p, uint32_t *out)
{
    const uint32_t found = p->notes.solvable & p->job.coprime, bad = p->notes.bad;
    operands_clear_and_keep_if(p->own, found & ~bad, out, XGCD_WORDS(p->job.bits));
    return bad_operand_if(bad, mask_select(found, XGCD_OK, XGCD_NO_INVERSE));
}

xgcd_status xgcd_answer_inverse(problem *p, xgcd_status outcome, uint32_t *out, xgcd_report *report)
{
    xgcd_find_inverse(p, outcome, out, report);
    return xgcd_conclude_inverse(p, out);
}
