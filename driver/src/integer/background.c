/* Jobs that run while the processor does other work.
 *
 * Each goes through the windows, so that its operands can be read back. An xgcd_job holds the
 * problem between its two halves.
 */
#include "../arguments.h"
#include "../bingcd/bingcd.h"
#include "../device/steps.h"
#include "problem.h"

typedef enum job_kind { NO_JOB, INVERSE, QUOTIENT, GCD } job_kind;

/* The numbers' room is the same in every build, and so is at least that of `operands`. */
static void problem_of(problem *p, xgcd_job *job, stack_use *stack)
{
    problem_init(p, (operands *)job->operands, job->dividend, job->bits, xgcd_bingcd, stack);
}

static void end(xgcd_job *job)
{
    job->kind = NO_JOB;
    words_clear(&job->notes.bad, 1);
    words_clear(&job->notes.solvable, 1);
    words_clear(&job->notes.twos, 1);
}

static void copy_notes(xgcd_job_notes *to, const xgcd_job_notes *from)
{
    to->bad = from->bad;
    to->solvable = from->solvable;
    to->twos = from->twos;
    to->swapped = from->swapped;
}

/* Only a quotient has three numbers, of which the first is its dividend. */
static OPAQUE xgcd_status start(const xgcd_device *device, xgcd_job *job, job_kind kind,
                                const uint32_t *const numbers[3], size_t bits, stack_use *stack)
{
    if (!job)
        return XGCD_BAD_ARGUMENT;
    end(job);
    const xgcd_status refusal = check_arguments(numbers[0] && numbers[1] && numbers[2], bits);
    if (refusal != XGCD_OK)
        return refusal;

    xgcd_note_stack(stack, MOVING_BYTES);
    job->device = device;
    job->bits = bits;
    problem p;
    problem_of(&p, job, stack);
    if (kind == QUOTIENT)
        xgcd_pose_quotient(&p, device, numbers[0], numbers[1], numbers[2]);
    else
        (kind == GCD ? xgcd_pose_gcd : xgcd_pose_inverse)(&p, numbers[1], numbers[2]);
    copy_notes(&job->notes, &p.notes);
    job->is_scaled = p.job.scale != NULL;
    job->kind = (int)kind;

    job->progress = xgcd_job_begin(device, &p.job);
    if (job->progress == XGCD_OK) {
        job->progress = XGCD_BUSY;
        job->polls_left = most_polls(device);
    }
    return XGCD_OK;
}

xgcd_status xgcd_invert_start(const xgcd_device *device, xgcd_job *job, const uint32_t *x,
                              const uint32_t *m, size_t bits)
{
    const uint32_t *const numbers[3] = {x, x, m};
    stack_use stack = NO_STACK_USE;
    return scrub(start(device, job, INVERSE, numbers, bits, &stack), &stack);
}

xgcd_status xgcd_divide_start(const xgcd_device *device, xgcd_job *job, const uint32_t *x,
                              const uint32_t *y, const uint32_t *m, size_t bits)
{
    const uint32_t *const numbers[3] = {x, y, m};
    stack_use stack = NO_STACK_USE;
    return scrub(start(device, job, QUOTIENT, numbers, bits, &stack), &stack);
}

xgcd_status xgcd_gcd_start(const xgcd_device *device, xgcd_job *job, const uint32_t *a,
                           const uint32_t *b, size_t bits)
{
    const uint32_t *const numbers[3] = {a, a, b};
    stack_use stack = NO_STACK_USE;
    return scrub(start(device, job, GCD, numbers, bits, &stack), &stack);
}

xgcd_status xgcd_poll(xgcd_job *job)
{
    if (!job || job->kind == NO_JOB)
        return XGCD_BAD_ARGUMENT;
    if (job->progress != XGCD_BUSY)
        return XGCD_OK;
    job->progress = progress_of(port_read(&job->device->port, XGCD_REG_STATUS));
    if (job->progress == XGCD_BUSY && --job->polls_left)
        return XGCD_BUSY;
    if (job->progress == XGCD_BUSY)
        job->progress = XGCD_TIMEOUT;
    /* Whose fault that is must wait for xgcd_collect, since ERROR has a secret. */
    if (job->progress == XGCD_DEVICE_ERROR && checks_itself(job->device))
        job->progress = XGCD_OK;
    if (job->progress != XGCD_OK)
        xgcd_wipe(job->device);
    return XGCD_OK;
}

static OPAQUE xgcd_status collect(xgcd_job *job, uint32_t *out, xgcd_report *report,
                                  stack_use *stack)
{
    xgcd_note_stack(stack, MOVING_BYTES);
    problem p;
    problem_of(&p, job, stack);
    copy_notes(&p.notes, &job->notes);
    p.job.scale = job->is_scaled ? job->dividend : NULL;
    p.job.needs = job->kind == GCD ? JOB_NEEDS_GCD : 0;
    problem_answer *answer = job->kind == GCD        ? xgcd_answer_gcd
                             : job->kind == QUOTIENT ? xgcd_answer_quotient
                                                     : xgcd_answer_inverse;
    end(job);

    device_job *posed = problem_job(&p, out);
    const xgcd_status outcome =
        job->progress == XGCD_OK ? xgcd_job_end(job->device, posed) : job->progress;
    return answer(&p, outcome, out, report);
}

xgcd_status xgcd_collect(xgcd_job *job, uint32_t *out, xgcd_report *report)
{
    const xgcd_status status = out ? xgcd_poll(job) : XGCD_BAD_ARGUMENT;
    if (status != XGCD_OK)
        return xgcd_refuse(status, NULL, 0, report);
    stack_use stack = NO_STACK_USE;
    return scrub(collect(job, out, report, &stack), &stack);
}

xgcd_status xgcd_abort(xgcd_job *job)
{
    if (!job)
        return XGCD_BAD_ARGUMENT;
    if (job->kind == NO_JOB)
        return XGCD_OK;
    const size_t n = XGCD_WORDS(job->bits);
    operands_clear((operands *)job->operands, n);
    words_clear(job->dividend, n);
    end(job);
    const int is_on_device = job->progress == XGCD_BUSY || job->progress == XGCD_OK;
    return is_on_device ? xgcd_wipe(job->device) : XGCD_OK;
}
