/* The operands, the results and ERROR.NO_INVERSE are secrets, and are only moved or masked. All
 * that steers a branch is public: the job's width and mode, and the device's health.
 */
#include "job.h"

#include "../mask.h"
#include "built_in.h"
#include "self_check.h"
#include "steps.h"

/* A core that cannot stop early ignores the offer. */
ALWAYS_INLINE uint32_t mode_of(const device_job *job)
{
    return job->variable_time ? XGCD_CONFIG_VARIABLE_TIME : 0;
}

/* The job's CONFIG, which is never 0. A core with a built-in modulus has only one width. */
static NOINLINE uint32_t config_of(const xgcd_device *device, const device_job *job)
{
    const uint32_t width = FIELD(device->capabilities, CAPABILITIES_WIDTH);
    const uint32_t bits = has_built_in(device) ? width : (uint32_t)job->bits;
    return bits << XGCD_CONFIG_OPERAND_BITS_SHIFT | mode_of(job);
}

ALWAYS_INLINE xgcd_status admit_job(const xgcd_device *device, const device_job *job)
{
    const uint32_t needs = (job->needs & JOB_NEEDS_GCD) ? XGCD_CAPABILITIES_BEZOUT : 0;
    return admit(device, job->bits, mode_of(job), needs, job->stack);
}

ALWAYS_INLINE int is_foreign(const xgcd_device *device, const device_job *job)
{
    return has_built_in(device) &&
           ((job->needs & JOB_NEEDS_ANY_MODULUS) || !xgcd_is_built_in(device, job->m, job->bits));
}

/* A refusal that does not hold at a second look came from a wrong word. */
static NOINLINE xgcd_status reconsider(const xgcd_device *device, const device_job *job,
                                       xgcd_status refusal)
{
    const int holds = admit_job(device, job) != XGCD_OK ||
                      (refusal == XGCD_UNSUPPORTED && is_foreign(device, job));
    return holds ? refusal : xgcd_blame(device);
}

/* After the wipe, the device's other words are 0 and SCALE is 1. xgcd_self_check_finish must know
 * of each write from then on. */
ALWAYS_INLINE xgcd_status begin(const xgcd_device *device, const device_job *job)
{
    xgcd_status refusal = admit_job(device, job);
    if (refusal == XGCD_OK && is_foreign(device, job))
        refusal = XGCD_UNSUPPORTED;
    if (refusal != XGCD_OK)
        return checks_itself(device) ? reconsider(device, job, refusal) : refusal;
    const xgcd_port *port = &device->port;
    if (!wipe(port, device->capabilities))
        return checks_itself(device) ? xgcd_blame(device) : XGCD_DEVICE_ERROR;

    const size_t n = XGCD_WORDS(job->bits);
    port_write(port, XGCD_REG_CONFIG, config_of(device, job)); /* It goes first: see `collect`. */
    xgcd_port_write_words(port, XGCD_REG_A, job->x, n);
    xgcd_port_write_words(port, XGCD_REG_B, job->m, n);
    if (job->scale)
        xgcd_port_write_words(port, XGCD_REG_SCALE, job->scale, n);
    if (port->wait)
        port_write(port, XGCD_REG_INTERRUPT, XGCD_INTERRUPT_ENABLE);
    port_write(port, XGCD_REG_COMMAND, XGCD_COMMAND_START);
    return XGCD_OK;
}

/* Reads the result, and checks what can be checked without looking at a secret. */
ALWAYS_INLINE xgcd_status collect(const xgcd_device *device, device_job *job)
{
    const xgcd_port *port = &device->port;
    const size_t n = XGCD_WORDS(job->bits);
    const uint32_t errors = port_read(port, XGCD_REG_ERROR);
    if (value_barrier(errors & ~XGCD_ERROR_NO_INVERSE))
        return XGCD_DEVICE_ERROR;
    job->coprime = mask_if_odd(~errors / XGCD_ERROR_NO_INVERSE);
    job->cycles = port_read(port, XGCD_REG_CYCLES);
    if (job->cycles == 0 || job->cycles > device->max_cycles)
        return XGCD_DEVICE_ERROR;

    if (job->v)
        xgcd_port_read_words(port, XGCD_REG_X, job->v, n);
    if (job->g)
        xgcd_port_read_words(port, XGCD_REG_GCD, job->g, n);

    /* CONFIG was written before the first operand and is read after the last result. If a reset
     * or a wipe has cleared any word between the two, it has cleared CONFIG as well. */
    return port_read(port, XGCD_REG_CONFIG) == config_of(device, job) ? XGCD_OK : XGCD_DEVICE_ERROR;
}

/* Collects the job unless `status` says that it has failed, and wipes the device either way. */
ALWAYS_INLINE xgcd_status finish(const xgcd_device *device, device_job *job, xgcd_status status)
{
    if (status == XGCD_OK)
        status = collect(device, job);
    if (RARELY(checks_itself(device)))
        return xgcd_self_check_finish(device, job, config_of(device, job), status);
    const int wiped = wipe(&device->port, device->capabilities);
    return status == XGCD_OK && !wiped ? XGCD_DEVICE_ERROR : status;
}

xgcd_status xgcd_job_run(const xgcd_device *device, device_job *job)
{
    const xgcd_status status = begin(device, job);
    if (status != XGCD_OK)
        return status;
    return finish(device, job, await(&device->port, most_polls(device)));
}

xgcd_status xgcd_job_begin(const xgcd_device *device, const device_job *job)
{
    return begin(device, job);
}

/* The bits in which a window differs from n `words`, or from 1 if that is NULL. */
static uint32_t difference(const xgcd_port *port, uint32_t offset, const uint32_t *words, size_t n)
{
    uint32_t bits = 0;
    for (size_t i = 0; i < n; i++, offset += WORD_BYTES)
        bits |= port_read(port, offset) ^ (words ? words[i] : i == 0);
    return bits;
}

/* Another job of this width may have taken this one's place, and only its operands tell. */
xgcd_status xgcd_job_end(const xgcd_device *device, device_job *job)
{
    const xgcd_status refusal = admit_job(device, job);
    if (refusal != XGCD_OK)
        return checks_itself(device) ? reconsider(device, job, refusal) : refusal;
    const xgcd_port *port = &device->port;
    const size_t n = XGCD_WORDS(job->bits);
    uint32_t other = difference(port, XGCD_REG_A, job->x, n);
    other |= difference(port, XGCD_REG_B, job->m, n);
    if (device->capabilities & XGCD_CAPABILITIES_SCALE)
        other |= difference(port, XGCD_REG_SCALE, job->scale, n);
    const int is_displaced = xgcd_declassify(mask_if_nonzero(other)) != 0;
    const int is_done = progress_of(port_read(port, XGCD_REG_STATUS)) == XGCD_OK;
    return finish(device, job, is_done && !is_displaced ? XGCD_OK : XGCD_DEVICE_ERROR);
}
