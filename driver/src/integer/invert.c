/* xgcd_invert and xgcd_invert_var. */
#include "curve.h"

xgcd_status xgcd_invert_var(const xgcd_device *device, uint32_t *out, const uint32_t *x,
                            const uint32_t *m, size_t bits, xgcd_report *report)
{
    inversion task;
    inversion_init(&task, device, out, x, m, bits, report, XGCD_CALL_VARIABLE_TIME, UNTRIED);
    if (invert_quickly(&task))
        return quick_verdict(&task);
    operands own;
    stack_use stack = NO_STACK_USE; /* Public numbers need no scrub. */
    return xgcd_invert_words(&task, xgcd_inverse_job_var, &own, &stack);
}

static NOINLINE xgcd_status invert(const xgcd_device *device, uint32_t *out, const uint32_t *x,
                                   const uint32_t *m, size_t bits, xgcd_report *report,
                                   uint32_t options, xgcd_status outcome)
{
    inversion task;
    inversion_init(&task, device, out, x, m, bits, report, options, outcome);
    if (invert_quickly(&task))
        return quick_verdict(&task);
    operands own;
    stack_use stack = NO_STACK_USE;
    return scrub(xgcd_invert_words(&task, xgcd_inverse_job, &own, &stack), &stack);
}

xgcd_status xgcd_invert(const xgcd_device *device, uint32_t *out, const uint32_t *x,
                        const uint32_t *m, size_t bits, xgcd_report *report)
{
#ifdef QUICK
    return invert_curve(device, out, x, m, bits, report, 0, invert);
#else
    return invert(device, out, x, m, bits, report, 0, UNTRIED);
#endif
}
