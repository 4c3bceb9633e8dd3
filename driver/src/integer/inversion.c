#include "inversion.h"

/* The first way leaves it to the device to compare a modulus with one that it has built in. */
static NOINLINE void recover(inversion *task)
{
    const xgcd_device *device = task->device;
    if (checks_itself(device) && task->outcome == XGCD_DEVICE_ERROR)
        task->outcome = xgcd_blame(device);
    if (xgcd_device_wipe(&device->port, device->capabilities) &&
        call_is_foreign(device, &task->call))
        task->outcome = UNTRIED;
}

xgcd_status xgcd_invert_by_call(inversion *task, uint32_t *words, stack_use *stack)
{
    const xgcd_device *device = task->device;
    xgcd_status status = task->outcome;
    if (task->outcome != UNTRIED)
        recover(task);
    else if (takes_calls(device) && (task->call.m[0] & 1u))
        status = xgcd_call_run(device, &task->call, words, task->report, &task->outcome, stack);
    /* A wrong word can make a device seem absent. The third way looks again, and can tell. */
    if (task->outcome == XGCD_NO_DEVICE && checks_itself(device))
        task->outcome = UNTRIED;
    return status;
}

/* If the device fails, software needs the inputs, which `out` may overlap. */
static NOINLINE xgcd_status call_or_job(inversion *task, inversion_job *job, operands *own,
                                        stack_use *stack)
{
    xgcd_note_stack(stack, MOVING_BYTES);
    const xgcd_status verdict = xgcd_invert_by_call(task, own->x, stack);
    if (task->outcome != XGCD_OK)
        return job(task, own, stack);
    words_truncate(task->out, own->x, task->call.bits);
    words_clear(own->x, XGCD_WORDS(task->call.bits));
    return verdict;
}

OPAQUE xgcd_status xgcd_invert_words(inversion *task, inversion_job *job, operands *own,
                                     stack_use *stack)
{
    const xgcd_status refusal = check_inversion(task);
    if (refusal != XGCD_OK)
        return refuse_number(refusal, task->out, task->call.bits, task->report);
    return takes_calls(task->device) ? call_or_job(task, job, own, stack) : job(task, own, stack);
}
