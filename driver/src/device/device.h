/* The peripheral's driver: what the rest of the library needs of it. */
#ifndef XGCD_DEVICE_H
#define XGCD_DEVICE_H

#include "../scrub.h"
#include "xgcd.h"
#include "xgcd_regs.h"

/* A field of several bits, by its name in xgcd_regs.h. */
#define FIELD(word, name) (((word) & XGCD_##name) >> XGCD_##name##_SHIFT)

#define BUSY_OR_DONE (XGCD_STATUS_BUSY | XGCD_STATUS_DONE)
#define IS_POLY(capabilities) (FIELD(capabilities, CAPABILITIES_ENGINE) == XGCD_ENGINE_POLY)

/* Whether `device` is not NULL, and has one of these bits of CAPABILITIES. */
ALWAYS_INLINE int device_has(const xgcd_device *device, uint32_t capability)
{
    return device && (device->capabilities & capability);
}

/* With 0 there is no code for a device with SELF_CHECK, and the probe refuses one. */
#ifndef XGCD_SELF_CHECK
#ifdef XGCD_NO_FALLBACK
#define XGCD_SELF_CHECK 0
#else
#define XGCD_SELF_CHECK 1
#endif
#endif
#define KNOWN_SELF_CHECK (XGCD_SELF_CHECK ? XGCD_CAPABILITIES_SELF_CHECK : 0)

/* Whether it reports its own faults, and has sums of its transfers. `device` may be NULL. */
ALWAYS_INLINE int checks_itself(const xgcd_device *device)
{
    return device_has(device, KNOWN_SELF_CHECK);
}

/* Probes for the kind of peripheral that has this ID and major version, and whose CAPABILITIES and
 * MAX_CYCLES pass `is_sane`. */
xgcd_status xgcd_device_probe(xgcd_device *device, const xgcd_port *port, uint32_t identity,
                              uint32_t major, int (*is_sane)(uint32_t, uint32_t));

/* Whether `device` is not NULL, has been probed, and still answers as it did then. */
int xgcd_device_is_present(const xgcd_device *device);

/* Polls or sleeps until a job of at most MAX_CYCLES is done, or has failed or timed out. */
xgcd_status xgcd_device_await(const xgcd_device *device);

/* Polls until the core has cleared its RAM, or has had the time to, and returns STATUS. No
 * interrupt tells of this, so the port's `wait` and `max_polls` play no part. */
uint32_t xgcd_device_await_clear(const xgcd_port *port, uint32_t capabilities);

/* Wipes the device that is behind `port`, and returns whether that is complete. */
int xgcd_device_wipe(const xgcd_port *port, uint32_t capabilities);

/* Wipes a device with SELF_CHECK that has answered wrongly, and returns whose fault that was. It
 * reads a secret. */
#if XGCD_SELF_CHECK
xgcd_status xgcd_blame(const xgcd_device *device);
#else
#define xgcd_blame(device) XGCD_DEVICE_ERROR
#endif

#endif
