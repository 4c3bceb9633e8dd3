/* What the drivers of all peripherals share, and the GCD core's job, which inlines that for speed.
 *
 * The operands, the results and ERROR.NO_INVERSE are secrets, and are only moved or masked. All
 * that steers a branch is public: the job's width and mode, and the device's health.
 */
#include "device.h"

#include "../mask.h"
#include "port.h"
#include "xgcd_regs.h"

#define MODES (XGCD_CAPABILITIES_CONSTANT_TIME | XGCD_CAPABILITIES_VARIABLE_TIME)

/* The core's own clock answers a read, so one poll for each of its cycles would do. The margin is
 * for a bridge that answers from a copy, at the pace of a faster bus. */
#define POLLS_PER_CYCLE 64u
/* Far more than any core takes, and few enough that the count of polls cannot overflow. */
#define MOST_CYCLES (UINT32_C(1) << 24)

/* A core overwrites its RAM in at most this many cycles more than twice its size: its width or its
 * degree, which are the same field of CAPABILITIES. */
#define CLEARING_MARGIN 10u

/* Whether the device that was probed still answers. Until then, nothing is written to it. */
static inline int is_present(const xgcd_device *device)
{
    return device && device->capabilities &&
           port_read(&device->port, XGCD_REG_CAPABILITIES) == device->capabilities;
}

int xgcd_device_is_present(const xgcd_device *device)
{
    return is_present(device);
}

/* A device that has gone may show every bit, and is not waited for. */
static inline uint32_t await_clear(const xgcd_port *port, uint32_t capabilities)
{
    const uint32_t cycles = 2 * FIELD(capabilities, CAPABILITIES_WIDTH) + CLEARING_MARGIN;
    uint32_t polls = POLLS_PER_CYCLE * cycles, status;
    do
        status = port_read(port, XGCD_REG_STATUS);
    while ((status & (XGCD_STATUS_CLEARING | XGCD_STATUS_DONE)) == XGCD_STATUS_CLEARING && --polls);
    return status;
}

uint32_t xgcd_device_await_clear(const xgcd_port *port, uint32_t capabilities)
{
    return await_clear(port, capabilities);
}

/* Returns whether the wipe is complete, which for a core with RAM includes clearing that. The read
 * also pushes the write through a posted bus. */
static inline int wipe(const xgcd_port *port, uint32_t capabilities)
{
    port_write(port, XGCD_REG_COMMAND, XGCD_COMMAND_WIPE);
    return (await_clear(port, capabilities) & (BUSY_OR_DONE | XGCD_STATUS_CLEARING)) == 0;
}

xgcd_status xgcd_wipe(const xgcd_device *device)
{
    if (!is_present(device))
        return XGCD_NO_DEVICE;
    return wipe(&device->port, device->capabilities) ? XGCD_OK : XGCD_DEVICE_ERROR;
}

void xgcd_acknowledge(const xgcd_device *device)
{
    if (!device || !device->capabilities)
        return;
    port_write(&device->port, XGCD_REG_COMMAND, XGCD_COMMAND_ACKNOWLEDGE);
    /* On a posted bus, the handler could otherwise return while the line is still high. */
    (void)port_read(&device->port, XGCD_REG_STATUS);
}

/* Field by field, since assigning a structure may become a call to memcpy. */
static void copy_port(xgcd_port *to, const xgcd_port *from)
{
    to->base = from->base;
    to->read = from->read;
    to->write = from->write;
    to->wait = from->wait;
    to->context = from->context;
    to->max_polls = from->max_polls;
}

xgcd_status xgcd_device_probe(xgcd_device *device, const xgcd_port *port, uint32_t identity,
                              uint32_t major, int (*is_sane)(uint32_t, uint32_t))
{
    if (!device)
        return XGCD_BAD_ARGUMENT;
    device->capabilities = 0;
    device->max_cycles = 0;
    if (!port || !(port->base || (port->read && port->write)))
        return XGCD_BAD_ARGUMENT;
    copy_port(&device->port, port);

    /* Even a read may disturb a stranger, so each one waits until the last has made sense. */
    if (port_read(port, XGCD_REG_ID) != identity ||
        FIELD(port_read(port, XGCD_REG_VERSION), VERSION_MAJOR) != major)
        return XGCD_NO_DEVICE;
    const uint32_t capabilities = port_read(port, XGCD_REG_CAPABILITIES);
    const uint32_t max_cycles = port_read(port, XGCD_REG_MAX_CYCLES);
    if (!is_sane(capabilities, max_cycles))
        return XGCD_NO_DEVICE;
    if (!wipe(port, capabilities))
        return XGCD_DEVICE_ERROR;

    device->capabilities = capabilities;
    device->max_cycles = max_cycles;
    return XGCD_OK;
}

static int is_gcd_core(uint32_t capabilities, uint32_t max_cycles)
{
    const uint32_t width = FIELD(capabilities, CAPABILITIES_WIDTH);
    return width >= 1 && width <= XGCD_INT_BITS && (capabilities & MODES) && max_cycles >= 1 &&
           max_cycles <= MOST_CYCLES;
}

xgcd_status xgcd_probe(xgcd_device *device, const xgcd_port *port)
{
    return xgcd_device_probe(device, port, XGCD_IDENTITY, XGCD_MAP_MAJOR, is_gcd_core);
}

/* Whether a core with these capabilities can do the job, and if not, why. */
static xgcd_status check_fit(uint32_t capabilities, const xgcd_job *job)
{
    if (job->bits > FIELD(capabilities, CAPABILITIES_WIDTH))
        return IS_POLY(capabilities) ? XGCD_UNSUPPORTED : XGCD_TOO_WIDE;
    /* A peripheral of another kind has neither mode. */
    if (!(capabilities & (job->variable_time ? MODES : XGCD_CAPABILITIES_CONSTANT_TIME)))
        return XGCD_UNSUPPORTED;
    if (job->g && !(capabilities & XGCD_CAPABILITIES_BEZOUT))
        return XGCD_UNSUPPORTED;
    return XGCD_OK;
}

/* The job's CONFIG, which is never 0. A core that cannot stop early ignores the offer. */
static uint32_t config_of(const xgcd_job *job)
{
    return (uint32_t)job->bits << XGCD_CONFIG_OPERAND_BITS_SHIFT |
           (job->variable_time ? XGCD_CONFIG_VARIABLE_TIME : 0);
}

/* Starts the job on a device that has just been wiped, so its other words are 0 and SCALE is 1. */
static void start(const xgcd_port *port, const xgcd_job *job)
{
    const size_t n = XGCD_WORDS(job->bits);
    port_write(port, XGCD_REG_CONFIG, config_of(job)); /* It goes first: see `collect`. */
    xgcd_port_write_words(port, XGCD_REG_A, job->x, n);
    xgcd_port_write_words(port, XGCD_REG_B, job->m, n);
    if (port->wait)
        port_write(port, XGCD_REG_INTERRUPT, XGCD_INTERRUPT_ENABLE);
    port_write(port, XGCD_REG_COMMAND, XGCD_COMMAND_START);
}

/* Only STATUS says that a job has ended, so neither a spurious nor a lost interrupt misleads. */
static inline xgcd_status await(const xgcd_port *port, uint32_t default_polls)
{
    uint32_t polls = port->max_polls ? port->max_polls : default_polls;
    do {
        if (port->wait && port->wait(port->context) != 0)
            polls = 1;
        const uint32_t progress = port_read(port, XGCD_REG_STATUS) & BUSY_OR_DONE;
        /* A device that has been reset shows neither bit. One that has gone may show both. */
        if (progress != XGCD_STATUS_BUSY)
            return progress == XGCD_STATUS_DONE ? XGCD_OK : XGCD_DEVICE_ERROR;
    } while (--polls);
    return XGCD_TIMEOUT;
}

xgcd_status xgcd_device_await(const xgcd_device *device)
{
    const int fits = device->max_cycles <= UINT32_MAX / POLLS_PER_CYCLE;
    return await(&device->port, fits ? POLLS_PER_CYCLE * device->max_cycles : UINT32_MAX);
}

/* Reads the result, and checks what can be checked without looking at a secret. */
INLINE xgcd_status collect(const xgcd_device *device, xgcd_job *job)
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
    return port_read(port, XGCD_REG_CONFIG) == config_of(job) ? XGCD_OK : XGCD_DEVICE_ERROR;
}

NOINLINE xgcd_status xgcd_device_run(const xgcd_device *device, xgcd_job *job)
{
    if (!device || !device->capabilities)
        return XGCD_NO_DEVICE;
    const int calls_back = !device->port.base || device->port.wait;
    xgcd_note_stack(job->stack, MOVING_BYTES + (calls_back ? XGCD_CALLBACK_BYTES : 0));
    xgcd_status status = check_fit(device->capabilities, job);
    if (status != XGCD_OK)
        return status;
    if (!is_present(device))
        return XGCD_NO_DEVICE;
    if (!wipe(&device->port, device->capabilities))
        return XGCD_DEVICE_ERROR;

    start(&device->port, job);
    status = await(&device->port, POLLS_PER_CYCLE * device->max_cycles);
    if (status == XGCD_OK)
        status = collect(device, job);

    const int wiped = wipe(&device->port, device->capabilities);
    return status == XGCD_OK && !wiped ? XGCD_DEVICE_ERROR : status;
}
