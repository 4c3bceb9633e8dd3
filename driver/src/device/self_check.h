/* The sums by which a device with SELF_CHECK vouches for a job through the windows. */
#ifndef XGCD_SELF_CHECK_H
#define XGCD_SELF_CHECK_H

#include "job.h"

/* Wipes the device after a job with this CONFIG, which has been collected if `status` is XGCD_OK.
 * It returns XGCD_OK only if the device saw and gave just the words that the job has. */
xgcd_status xgcd_self_check_finish(const xgcd_device *device, const device_job *job,
                                   uint32_t config, xgcd_status status);

#endif
