/* The steps that every use of a device shares. They are inline, since on a small CPU the frames of
 * a few functions cost more than the core's job. device.h has some of them as functions. */
#ifndef XGCD_DEVICE_STEPS_H
#define XGCD_DEVICE_STEPS_H

#include "device.h"
#include "port.h"
#include "xgcd_regs.h"

#define MODES (XGCD_CAPABILITIES_CONSTANT_TIME | XGCD_CAPABILITIES_VARIABLE_TIME)

/* The core's own clock answers a read, so one poll for each of its cycles would do. The margin is
 * for a bridge that answers from a copy, at the pace of a faster bus. */
#define POLLS_PER_CYCLE 64u

/* A core overwrites its RAM in at most this many cycles more than twice its size: its width or its
 * degree, which are the same field of CAPABILITIES. */
#define CLEARING_MARGIN 10u

/* Whether the device that was probed still answers. Until then, nothing is written to it. */
ALWAYS_INLINE int still_answers(const xgcd_device *device)
{
    return port_read(&device->port, XGCD_REG_CAPABILITIES) == device->capabilities;
}

/* The stack that transfers to `device`, which may be NULL, take below their caller. */
ALWAYS_INLINE size_t transfer_bytes(const xgcd_device *device)
{
    const int calls_back = device && (!device->port.base || device->port.wait);
    return MOVING_BYTES + (calls_back ? XGCD_CALLBACK_BYTES : 0);
}

/* Whether `device`, which may be NULL, still answers and can do an integer job of this width, with
 * these flags of CONFIG and the CAPABILITIES that it `needs`. If not, it says why, and has written
 * nothing. It notes in `stack` what the caller's transfers will need. */
ALWAYS_INLINE xgcd_status admit(const xgcd_device *device, size_t bits, uint32_t config,
                                uint32_t needs, stack_use *stack)
{
    if (!device || !device->capabilities)
        return XGCD_NO_DEVICE;
    const uint32_t capabilities = device->capabilities;
    if (bits > FIELD(capabilities, CAPABILITIES_WIDTH))
        return IS_POLY(capabilities) ? XGCD_UNSUPPORTED : XGCD_TOO_WIDE;
    /* A peripheral of another kind has neither mode. */
    const int may_stop_early = (config & XGCD_CONFIG_VARIABLE_TIME) != 0;
    if (!(capabilities & (may_stop_early ? MODES : XGCD_CAPABILITIES_CONSTANT_TIME)))
        return XGCD_UNSUPPORTED;
    if (needs & ~capabilities)
        return XGCD_UNSUPPORTED;
    xgcd_note_stack(stack, transfer_bytes(device));
    return still_answers(device) ? XGCD_OK : XGCD_NO_DEVICE;
}

/* How often to read STATUS before giving up on a job. */
ALWAYS_INLINE uint32_t most_polls(const xgcd_device *device)
{
    if (device->port.max_polls)
        return device->port.max_polls;
    const int fits = device->max_cycles <= UINT32_MAX / POLLS_PER_CYCLE;
    return fits ? POLLS_PER_CYCLE * device->max_cycles : UINT32_MAX;
}

/* XGCD_BUSY, XGCD_OK for a job that is done, or XGCD_DEVICE_ERROR. A device that has been reset
 * shows neither bit, and one that has gone may show both. */
ALWAYS_INLINE xgcd_status progress_of(uint32_t status)
{
    if ((status & BUSY_OR_DONE) == XGCD_STATUS_BUSY)
        return XGCD_BUSY;
    return (status & BUSY_OR_DONE) == XGCD_STATUS_DONE ? XGCD_OK : XGCD_DEVICE_ERROR;
}

/* Only STATUS says that a job has ended, so neither a spurious nor a lost interrupt misleads. */
ALWAYS_INLINE xgcd_status await(const xgcd_port *port, uint32_t polls)
{
    do {
        if (port->wait && port->wait(port->context) != 0)
            polls = 1;
        const xgcd_status progress = progress_of(port_read(port, XGCD_REG_STATUS));
        if (progress != XGCD_BUSY)
            return progress;
    } while (--polls);
    return XGCD_TIMEOUT;
}

/* A device that has gone may show every bit, and is not waited for. */
ALWAYS_INLINE uint32_t await_clear(const xgcd_port *port, uint32_t capabilities)
{
    const uint32_t cycles = 2 * FIELD(capabilities, CAPABILITIES_WIDTH) + CLEARING_MARGIN;
    uint32_t polls = POLLS_PER_CYCLE * cycles, status;
    do
        status = port_read(port, XGCD_REG_STATUS);
    while ((status & (XGCD_STATUS_CLEARING | XGCD_STATUS_DONE)) == XGCD_STATUS_CLEARING && --polls);
    return status;
}

/* Whether STATUS shows a complete wipe, which for a core with RAM includes clearing that. */
ALWAYS_INLINE int is_wiped(uint32_t status)
{
    return (status & (BUSY_OR_DONE | XGCD_STATUS_CLEARING)) == 0;
}

/* Returns whether the wipe is complete. The read also pushes the write through a posted bus. */
ALWAYS_INLINE int wipe(const xgcd_port *port, uint32_t capabilities)
{
    port_write(port, XGCD_REG_COMMAND, XGCD_COMMAND_WIPE);
    /* If that is lost, a kept modulus shows neither in STATUS nor in a sum, but only here. */
    if ((capabilities & KNOWN_SELF_CHECK) && port_read(port, XGCD_REG_CONFIG))
        port_write(port, XGCD_REG_COMMAND, XGCD_COMMAND_WIPE);
    return is_wiped(await_clear(port, capabilities));
}

#endif
