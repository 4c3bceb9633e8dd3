/* xgcd_invert and xgcd_invert_var. */
#include "../bingcd/bingcd.h"
#include "inversion.h"

static xgcd_status inverse_job(inversion *task, operands *own, stack_use *stack,
                               xgcd_fallback *fallback)
{
    problem p;
    problem_init(&p, own, NULL, task->call.bits, fallback, stack);
    p.job.variable_time = (task->call.options & XGCD_CALL_VARIABLE_TIME) != 0;
    xgcd_pose_inverse(&p, task->call.x, task->call.m);
    const xgcd_status outcome = inversion_run(task, problem_job(&p, task->out));
    return xgcd_answer_inverse(&p, outcome, task->out, task->report);
}

xgcd_status xgcd_inverse_job(inversion *task, operands *own, stack_use *stack)
{
    return inverse_job(task, own, stack, xgcd_bingcd);
}

static xgcd_status inverse_job_var(inversion *task, operands *own, stack_use *stack)
{
    return inverse_job(task, own, stack, xgcd_bingcd_var);
}

xgcd_status xgcd_invert_var(const xgcd_device *device, uint32_t *out, const uint32_t *x,
                            const uint32_t *m, size_t bits, xgcd_report *report)
{
    inversion task;
    inversion_init(&task, device, out, x, m, bits, report, XGCD_CALL_VARIABLE_TIME, UNTRIED);
    const xgcd_status verdict = invert_quickly(&task);
    if (task.outcome == XGCD_OK)
        return verdict;
    operands own;
    stack_use stack = NO_STACK_USE; /* Public numbers need no scrub. */
    return xgcd_invert_words(&task, inverse_job_var, &own, &stack);
}

static NOINLINE xgcd_status invert(const xgcd_device *device, uint32_t *out, const uint32_t *x,
                                   const uint32_t *m, size_t bits, xgcd_report *report,
                                   uint32_t options, xgcd_status outcome)
{
    inversion task;
    inversion_init(&task, device, out, x, m, bits, report, options, outcome);
    const xgcd_status verdict = invert_quickly(&task);
    if (task.outcome == XGCD_OK)
        return verdict;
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
