/* x/y mod m, from a job with a scale, or else from an inverse and a product.
 *
 * For an odd m and R = 2^(32n), the inverse of y/R is R/y, and Montgomery's product of that and x
 * is x/y. So no constant of m's is needed.
 */
#include "../modular.h"
#include "problem.h"
#include "xgcd_regs.h"

/* Replaces `a` by Montgomery's product of it and b, or for an even modulus by the plain one. It is
 * out of line, so that its scratch is no part of the stack that a job with a scale clears. */
static NOINLINE void multiply(problem *p, uint32_t *a, const uint32_t *b)
{
    const size_t n = XGCD_WORDS(p->job.bits);
    uint32_t product[MAX_WORDS];
    xgcd_note_stack(p->job.stack, COMPUTING_BYTES);
    if (p->notes.swapped)
        xgcd_modular_product(product, b, a, p->own->x, n);
    else
        xgcd_montgomery_product(product, a, b, p->own->m, n);
    words_truncate(a, product, p->job.bits);
    words_clear(product, n);
}

/* A mask for a > b. */
static uint32_t exceeds(const uint32_t *a, const uint32_t *b, uint32_t *scratch, size_t n)
{
    return mask_if_odd(xgcd_words_subtract(scratch, b, a, n));
}

void xgcd_pose_quotient(problem *p, const xgcd_device *device, const uint32_t *x, const uint32_t *y,
                        const uint32_t *m)
{
    const size_t n = XGCD_WORDS(p->job.bits);
    xgcd_note_stack(p->job.stack, COMPUTING_BYTES);
    xgcd_pose_inverse(p, y, m);
    p->notes.bad |= exceeds(x, m, p->dividend, n);
    words_truncate(p->dividend, x, p->job.bits);
    words_keep_if(~p->notes.bad, p->dividend, n);

    if (p->notes.swapped)
        return;
    if (device_has(device, XGCD_CAPABILITIES_SCALE))
        p->job.scale = p->dividend;
    else
        multiply(p, p->own->x, NULL);
}

xgcd_status xgcd_answer_quotient(problem *p, xgcd_status outcome, uint32_t *out,
                                 xgcd_report *report)
{
    const int is_scaled = p->job.scale && outcome == XGCD_OK;
    if (p->job.scale && !is_scaled)
        multiply(p, p->own->x, NULL);
    xgcd_find_inverse(p, outcome, out, report);
    if (!is_scaled)
        multiply(p, out, p->dividend);
    words_clear(p->dividend, XGCD_WORDS(p->job.bits));
    return xgcd_conclude_inverse(p, out);
}
