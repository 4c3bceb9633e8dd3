/* The inverse modulo any number. */
#include "invert.h"

#include "../arguments.h"
#include "../bingcd/bingcd.h"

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

/* Bad operands take the same course as good ones, on stand-ins that any core accepts. */
OPAQUE xgcd_status xgcd_invert_words(const xgcd_device *device, uint32_t *out, const uint32_t *x,
                                     const uint32_t *m, size_t bits, xgcd_report *report,
                                     operands *own, stack_use *stack, xgcd_fallback *fallback,
                                     int variable_time)
{
    const xgcd_status refusal = check_arguments(out && x && m, bits);
    if (refusal != XGCD_OK)
        return refuse_number(refusal, out, bits, report);

    const size_t n = XGCD_WORDS(bits);
    uint32_t bad = operands_copy(own, x, m, bits);
    uint32_t found = UINT32_MAX;
    xgcd_job job;
    job_init(&job, own->x, own->m, bits, stack);
    job.variable_time = variable_time;
    job.v = out;

    /* A job needs an odd modulus, so for an even one the two change places. */
    const int swapped = !(own->m[0] & 1u);
    if (swapped) {
        xgcd_note_stack(stack, COMPUTING_BYTES);
        bad |= ~words_nonzero(own->m, n);
        found = mask_if_odd(own->x[0]);
        own->x[0] |= 1u;
        job.x = own->m;
        job.m = own->x;
    }
    solve(device, &job, fallback, report);
    found &= job.coprime;
    if (swapped)
        swap_inverse(out, own->x, own->m, n);

    operands_clear_and_keep_if(own, found & ~bad, out, n);
    return bad_operand_if(bad, mask_select(found, XGCD_OK, XGCD_NO_INVERSE));
}

xgcd_status xgcd_invert(const xgcd_device *device, uint32_t *out, const uint32_t *x,
                        const uint32_t *m, size_t bits, xgcd_report *report)
{
    operands own;
    stack_use stack = NO_STACK_USE;
    return scrub(xgcd_invert_words(device, out, x, m, bits, report, &own, &stack, xgcd_bingcd, 0),
                 &stack);
}

xgcd_status xgcd_invert_var(const xgcd_device *device, uint32_t *out, const uint32_t *x,
                            const uint32_t *m, size_t bits, xgcd_report *report)
{
    operands own;
    stack_use stack = NO_STACK_USE; /* Public numbers need no scrub. */
    return xgcd_invert_words(device, out, x, m, bits, report, &own, &stack, xgcd_bingcd_var, 1);
}
