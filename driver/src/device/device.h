/* The peripheral's driver: what the rest of the library needs of it. */
#ifndef XGCD_DEVICE_H
#define XGCD_DEVICE_H

#include "../scrub.h"
#include "xgcd.h"

/* A field of several bits, by its name in xgcd_regs.h. */
#define FIELD(word, name) (((word) & XGCD_##name) >> XGCD_##name##_SHIFT)

#define BUSY_OR_DONE (XGCD_STATUS_BUSY | XGCD_STATUS_DONE)
#define IS_POLY(capabilities) (FIELD(capabilities, CAPABILITIES_ENGINE) == XGCD_ENGINE_POLY)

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

/* Numbers are as in xgcd.h, and m is odd. No output may overlap an input. */
typedef struct xgcd_job {
    const uint32_t *x, *m;
    size_t bits;
    int variable_time; /* The numbers are public, so the device may stop early. */
    uint32_t *g;       /* gcd(x, m), or NULL, which lets an inverse-only core do the job. */
    uint32_t *v;       /* v*x = g modulo m, in [0, m), or NULL. With no g, only if coprime. */
    uint32_t coprime;  /* Set to all ones if gcd(x, m) is 1, or else to 0. It is a secret. */
    uint32_t cycles;   /* Set to the core's clock cycles. */
    stack_use *stack;  /* Whoever runs the job notes here how far its secrets have spread. */
} xgcd_job;

/* Runs `job`, then wipes the device, which may be NULL. Any status but XGCD_OK says why the device
 * did not do the job, whose outputs then hold nothing of use. */
xgcd_status xgcd_device_run(const xgcd_device *device, xgcd_job *job);

#endif
