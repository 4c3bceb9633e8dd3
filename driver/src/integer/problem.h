/* An inverse, a quotient or a GCD in two halves, between which a device may do its job.
 *
 * `pose` copies the numbers and makes a job of them. Bad operands take the same course as good
 * ones, on stand-ins that any core accepts. `answer` finishes the job if the device has not, makes
 * the caller's result of it, and clears the copies.
 */
#ifndef XGCD_PROBLEM_H
#define XGCD_PROBLEM_H

#include "operands.h"
#include "solve.h"

typedef struct problem {
    device_job job; /* Its x and m are `own`'s. */
    operands *own;
    uint32_t *dividend; /* Room for that of a quotient. */
    xgcd_fallback *fallback;
    xgcd_job_notes notes;
} problem;

static inline void problem_init(problem *p, operands *own, uint32_t *dividend, size_t bits,
                                xgcd_fallback *fallback, stack_use *stack)
{
    job_init(&p->job, own->x, own->m, bits, stack);
    p->own = own;
    p->dividend = dividend;
    p->fallback = fallback;
    p->notes.twos = 0;
    p->notes.swapped = 0;
}

/* Makes `out` the place for the job's result. */
static inline device_job *problem_job(problem *p, uint32_t *out)
{
    p->job.g = (p->job.needs & JOB_NEEDS_GCD) ? out : NULL;
    p->job.v = (p->job.needs & JOB_NEEDS_GCD) ? NULL : out;
    return &p->job;
}

/* `outcome` is XGCD_OK if the device has put the job's result in `out`, or says why it has not. */
typedef xgcd_status problem_answer(problem *p, xgcd_status outcome, uint32_t *out,
                                   xgcd_report *report);

void xgcd_pose_inverse(problem *p, const uint32_t *x, const uint32_t *m);
problem_answer xgcd_answer_inverse;

/* The two parts of that answer: out = x^-1 mod m if there is one, and then the status. */
void xgcd_find_inverse(problem *p, xgcd_status outcome, uint32_t *out, xgcd_report *report);
xgcd_status xgcd_conclude_inverse(problem *p, uint32_t *out);

/* x/y mod m. The job has a scale if `device`, which may be NULL, takes one. */
void xgcd_pose_quotient(problem *p, const xgcd_device *device, const uint32_t *x, const uint32_t *y,
                        const uint32_t *m);
problem_answer xgcd_answer_quotient;

void xgcd_pose_gcd(problem *p, const uint32_t *a, const uint32_t *b);
problem_answer xgcd_answer_gcd;

#endif
