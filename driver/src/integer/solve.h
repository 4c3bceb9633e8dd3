/* Software for a job that the device has not done. Each public function brings its problem into
 * the form of a job, so both paths share all that comes before and after. */
#ifndef XGCD_SOLVE_H
#define XGCD_SOLVE_H

#include "../device/job.h"

/* Software for a job, with the contract of xgcd_bingcd. It is passed in, so that a program links
 * only the variants that it calls. */
typedef void xgcd_fallback(uint32_t *g, uint32_t *v, const uint32_t *x, const uint32_t *m,
                           size_t bits, stack_use *stack);

void xgcd_solve_in_software(device_job *job, xgcd_fallback *fallback);

/* Fills in the outputs of `job` by `fallback`, unless `outcome` says that the device has, and says
 * which in `report`, which may be NULL. Software takes no scale. */
static inline void solve(device_job *job, xgcd_status outcome, xgcd_fallback *fallback,
                         xgcd_report *report)
{
    if (outcome != XGCD_OK)
        xgcd_solve_in_software(job, fallback);
    if (report) {
        report->path = outcome == XGCD_OK ? XGCD_PATH_HARDWARE : XGCD_PATH_SOFTWARE;
        report->device = outcome;
        report->cycles = job->cycles;
    }
}

#endif
