/* The one place that chooses between the device and software. Each public function brings its
 * problem into the form of a job, so both paths share all that comes before and after. */
#ifndef XGCD_SOLVE_H
#define XGCD_SOLVE_H

#include "../device/device.h"

/* Software for a job, with the contract of xgcd_bingcd. It is passed in, so that a program links
 * only the variants that it calls. */
typedef void xgcd_fallback(uint32_t *g, uint32_t *v, const uint32_t *x, const uint32_t *m,
                           size_t bits, stack_use *stack);

void xgcd_solve_in_software(xgcd_job *job, xgcd_fallback *fallback);

/* Fills in the outputs of `job`, by the device or else by `fallback`, and says which in `report`.
 * `device` and `report` may be NULL. */
static inline void solve(const xgcd_device *device, xgcd_job *job, xgcd_fallback *fallback,
                         xgcd_report *report)
{
    const xgcd_status outcome = xgcd_device_run(device, job);
    if (outcome != XGCD_OK)
        xgcd_solve_in_software(job, fallback);
    if (report) {
        report->path = outcome == XGCD_OK ? XGCD_PATH_HARDWARE : XGCD_PATH_SOFTWARE;
        report->device = outcome;
        report->cycles = job->cycles;
    }
}

/* A job in constant time that asks for no output yet. An initialiser may call memset. */
static inline void job_init(xgcd_job *job, const uint32_t *x, const uint32_t *m, size_t bits,
                            stack_use *stack)
{
    job->x = x;
    job->m = m;
    job->bits = bits;
    job->variable_time = 0;
    job->g = NULL;
    job->v = NULL;
    job->stack = stack;
}

#endif
