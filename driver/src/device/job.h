/* A job through the windows, which every GCD core can do, on operands that are known to fit. */
#ifndef XGCD_JOB_H
#define XGCD_JOB_H

#include "device.h"

/* A core that gives the GCD. */
#define JOB_NEEDS_GCD 1u
/* A core that takes any modulus. The job's m is the caller's number, and whether that equals a
 * built-in modulus must not show. */
#define JOB_NEEDS_ANY_MODULUS 2u

/* Numbers are as in xgcd.h, and m is odd. No output may overlap an input. */
typedef struct device_job {
    const uint32_t *x, *m;
    const uint32_t *scale; /* At most m, or NULL for 1. Only a core with SCALE takes one. */
    size_t bits;
    int variable_time; /* The numbers are public, so the device may stop early. */
    uint32_t needs;    /* 0, or one of the two above. Any core can do a job that has neither. */
    uint32_t *g;       /* gcd(x, m), if it is wanted. */
    uint32_t *v;       /* v*x = scale*g modulo m, in [0, m), or NULL. With no g, only if coprime. */
    uint32_t coprime;  /* Set to all ones if gcd(x, m) is 1, or else to 0. It is a secret. */
    uint32_t cycles;   /* Set to the core's clock cycles. */
    stack_use *stack;  /* Whoever runs the job notes here how far its secrets have spread. */
} device_job;

/* A job in constant time that asks for no output yet. An initialiser may call memset. */
static inline void job_init(device_job *job, const uint32_t *x, const uint32_t *m, size_t bits,
                            stack_use *stack)
{
    job->x = x;
    job->m = m;
    job->scale = NULL;
    job->bits = bits;
    job->variable_time = 0;
    job->needs = 0;
    job->g = NULL;
    job->v = NULL;
    job->stack = stack;
}

/* Runs `job`, then wipes the device, which may be NULL. Any status but XGCD_OK says why the device
 * did not do the job, whose outputs then hold nothing of use. */
xgcd_status xgcd_job_run(const xgcd_device *device, device_job *job);

/* The same in two halves, between which others may use the device. The second is for a job that
 * STATUS shows as done, and gives XGCD_DEVICE_ERROR if that is no longer this one. */
xgcd_status xgcd_job_begin(const xgcd_device *device, const device_job *job);
xgcd_status xgcd_job_end(const xgcd_device *device, device_job *job);

#endif
