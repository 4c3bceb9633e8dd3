/* A device with SELF_CHECK, which reports its own faults and has sums of a job's transfers.
 * It takes no calls, so each of its jobs goes through job.c. */
#ifndef XGCD_SELF_CHECK_H
#define XGCD_SELF_CHECK_H

#include "job.h"
#include "xgcd_regs.h"

/* `device` may be NULL. */
ALWAYS_INLINE int checks_itself(const xgcd_device *device)
{
    return device_has(device, XGCD_CAPABILITIES_SELF_CHECK);
}

/* Wipes a device that has answered wrongly, and returns whose fault that was. */
xgcd_status xgcd_blame(const xgcd_device *device);

/* Wipes the device after a job with this CONFIG, which has been collected if `status` is XGCD_OK.
 * It returns XGCD_OK only if the device saw and gave just the words that the job has. */
xgcd_status xgcd_self_check_finish(const xgcd_device *device, const device_job *job,
                                   uint32_t config, xgcd_status status);

#endif
