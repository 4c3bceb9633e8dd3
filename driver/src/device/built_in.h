/* A core that has one modulus built in, which its window B reads as. */
#ifndef XGCD_BUILT_IN_H
#define XGCD_BUILT_IN_H

#include "device.h"
#include "xgcd_regs.h"

ALWAYS_INLINE int has_built_in(const xgcd_device *device)
{
    return (device->capabilities & XGCD_CAPABILITIES_BUILT_IN) != 0;
}

/* Whether m, whose `bits` the device has room for, is its built-in modulus. The answer is public,
 * and nothing else of m is. */
int xgcd_is_built_in(const xgcd_device *device, const uint32_t *m, size_t bits);

#endif
