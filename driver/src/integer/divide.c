/* xgcd_divide. */
#include "../bingcd/bingcd.h"
#include "inversion.h"

xgcd_status xgcd_quotient_job(inversion *task, operands *own, stack_use *stack)
{
    const device_call *call = &task->call;
    problem p;
    problem_init(&p, own, own[1].x, call->bits, xgcd_bingcd, stack);
    xgcd_pose_quotient(&p, task->device, call->scale, call->x, call->m);
    const xgcd_status outcome = inversion_run(task, problem_job(&p, task->out));
    return xgcd_answer_quotient(&p, outcome, task->out, task->report);
}

xgcd_status xgcd_divide(const xgcd_device *device, uint32_t *out, const uint32_t *x,
                        const uint32_t *y, const uint32_t *m, size_t bits, xgcd_report *report)
{
    inversion task;
    inversion_init(&task, device, out, x ? y : NULL, m, bits, report, 0, UNTRIED);
    task.call.scale = x;
    if (invert_quickly(&task))
        return quick_verdict(&task);
    operands own[2];
    stack_use stack = NO_STACK_USE;
    return scrub(xgcd_invert_words(&task, xgcd_quotient_job, own, &stack), &stack);
}
