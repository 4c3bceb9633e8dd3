/* An inversion, with or without a scale, by the fastest way that is open to it:
 *
 * 1. a quick call, which needs no copy and no scrub;
 * 2. a call through any port;
 * 3. a job through the windows, for an even modulus, a core without CALLS, or a built-in modulus
 *    with fewer `bits` than the core's;
 * 4. software.
 *
 * A way that cannot take it says XGCD_UNSUPPORTED, and the next is tried. After any other failure,
 * software does it.
 */
#ifndef XGCD_INVERSION_H
#define XGCD_INVERSION_H

#include "../arguments.h"
#include "../device/quick.h"
#include "problem.h"

#ifdef XGCD_NO_FALLBACK
#error "With XGCD_NO_FALLBACK, compile rom/invert.c in place of src/integer"
#endif

typedef struct inversion {
    device_call call;
    const xgcd_device *device;
    uint32_t *out;
    xgcd_report *report;
    xgcd_status outcome; /* That of the last way that was tried, or XGCD_BUSY if it has begun. */
    uint32_t verdict;    /* The first way's, until quick_verdict takes it. */
} inversion;

#define UNTRIED XGCD_UNSUPPORTED

ALWAYS_INLINE void inversion_init(inversion *task, const xgcd_device *device, uint32_t *out,
                                  const uint32_t *x, const uint32_t *m, size_t bits,
                                  xgcd_report *report, uint32_t options, xgcd_status outcome)
{
    call_init(&task->call, x, m, bits, options);
    task->device = device;
    task->out = out;
    task->report = report;
    task->outcome = outcome;
}

ALWAYS_INLINE xgcd_status check_inversion(const inversion *task)
{
    return check_arguments(task->out && task->call.x && task->call.m, task->call.bits);
}

ALWAYS_INLINE int takes_calls(const xgcd_device *device)
{
    return device_has(device, XGCD_CAPABILITIES_CALLS);
}

/* The first way. It returns whether it has done the inversion. It notes no use of the stack, so a
 * caller that has touched a secret must allow for transfer_bytes itself. */
/* cppcheck-suppress constParameterPointer ; It is written to in the builds that have this way. */
ALWAYS_INLINE int invert_quickly(inversion *task)
{
#ifdef QUICK
    const xgcd_device *device = task->device;
    if (task->outcome == UNTRIED && takes_calls(device) && check_inversion(task) == XGCD_OK &&
        xgcd_quick_begin(device, &task->call))
        task->outcome = XGCD_BUSY;
    if (task->outcome != XGCD_BUSY)
        return 0;
    if (!device->port.wait || (task->outcome = xgcd_device_await(device)) == XGCD_OK)
        task->outcome =
            xgcd_quick_end(device, &task->call, task->out, task->report, &task->verdict);
#endif
    return task->outcome == XGCD_OK;
}

/* The status of an inversion that the first way has done. A caller with no scrub must return it at
 * once, or the compiler may leave a copy of it. */
#ifdef QUICK
#define quick_verdict(task) take_status(&(task)->verdict)
#else
#define quick_verdict(task) ((task)->outcome)
#endif

/* The second way, with the result in `words`. If it leaves the outcome at XGCD_OK, it returns the
 * inversion's status. If the first has failed, this only wipes the device, and leaves the third
 * open if the fault was a modulus or a width that is not the built-in one. So it does if a device
 * with SELF_CHECK seems absent. */
xgcd_status xgcd_invert_by_call(inversion *task, uint32_t *words, stack_use *stack);

/* The third and the fourth way, for an inversion without a scale and for one with it. */
typedef xgcd_status inversion_job(inversion *task, operands *own, stack_use *stack);
inversion_job xgcd_inverse_job, xgcd_inverse_job_var, xgcd_quotient_job;

/* The third way, unless the device has already failed. It returns the outcome. */
static inline xgcd_status inversion_run(const inversion *task, device_job *job)
{
    return task->outcome == UNTRIED ? xgcd_job_run(task->device, job) : task->outcome;
}

/* All ways but the first, on words. It leaves `own` cleared, and the registers and the stack for
 * the public function to scrub. A quotient's job needs a second `own`. */
xgcd_status xgcd_invert_words(inversion *task, inversion_job *job, operands *own, stack_use *stack);

#endif
