/* The two functions that your firmware defines for xgcd_mbedtls.c. Each inversion calls both. */
#ifndef XGCD_MBEDTLS_H
#define XGCD_MBEDTLS_H

#include <xgcd.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Returns the probed device, or NULL for libxgcd's software. If threads share it, lock it here. */
const xgcd_device *xgcd_mbedtls_acquire(void);

/* Unlocks the device. `report` says which path ran, which is worth checking during bring-up. */
void xgcd_mbedtls_release(const xgcd_report *report);

#ifdef __cplusplus
}
#endif

#endif
