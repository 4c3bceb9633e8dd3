/* The driver of the polynomial inverter.
 *
 * The coefficients and ERROR.NO_INVERSE are secrets, and are only moved or masked. All that steers
 * a branch is public: the ring, the core's timing, and the device's health.
 */
#include "poly_device.h"

#include "../device/device.h"
#include "../device/port.h"
#include "../mask.h"
#include "xgcd_regs.h"

/* The core offers its next coefficient within a few cycles, and each read takes some of them. */
#define READS_PER_COEFFICIENT 16u

static int is_inverter(uint32_t capabilities, uint32_t max_cycles)
{
    return IS_POLY(capabilities) && FIELD(capabilities, POLY_CAPABILITIES_DEGREE) >= 2 &&
           max_cycles >= 1;
}

xgcd_status xgcd_poly_probe(xgcd_device *device, const xgcd_port *port)
{
    return xgcd_device_probe(device, port, XGCD_POLY_IDENTITY, XGCD_POLY_MAP_MAJOR, is_inverter);
}

/* Whether the device answers, and was built for `ring`. If not, says why, and writes nothing. */
static xgcd_status check_fit(const xgcd_device *device, const xgcd_ring *ring)
{
    if (!device || !device->capabilities)
        return XGCD_NO_DEVICE;
    if (!IS_POLY(device->capabilities) ||
        FIELD(device->capabilities, POLY_CAPABILITIES_DEGREE) != ring->degree)
        return XGCD_UNSUPPORTED;
    if (!xgcd_device_is_present(device))
        return XGCD_NO_DEVICE;

    const uint32_t minus_one = ring->prime - 1u;
    const uint32_t modulus = minus_one << XGCD_POLY_MODULUS_LINEAR_SHIFT |
                             minus_one << XGCD_POLY_MODULUS_CONSTANT_SHIFT;
    if (FIELD(port_read(&device->port, XGCD_POLY_REG_RING), POLY_RING_PRIME) != ring->prime ||
        port_read(&device->port, XGCD_POLY_REG_MODULUS) != modulus)
        return XGCD_UNSUPPORTED;
    return XGCD_OK;
}

/* Starts a job on a device that has just been wiped, and gives it the operand. */
static xgcd_status load(const xgcd_device *device, size_t degree, const int16_t *coefficients)
{
    const xgcd_port *port = &device->port;
    if (port->wait)
        port_write(port, XGCD_REG_INTERRUPT, XGCD_INTERRUPT_ENABLE);
    port_write(port, XGCD_REG_COMMAND, XGCD_COMMAND_START);
    const uint32_t loading = XGCD_STATUS_BUSY | XGCD_POLY_STATUS_READY;
    if (xgcd_device_await_clear(port, device->capabilities) != loading)
        return XGCD_DEVICE_ERROR;
    while (degree--)
        port_write(port, XGCD_POLY_REG_OPERAND, (uint16_t)coefficients[degree]);
    /* A core that has missed a word would wait for it until the time-out. */
    const uint32_t wants_more = port_read(port, XGCD_REG_STATUS) & XGCD_POLY_STATUS_READY;
    return wants_more ? XGCD_DEVICE_ERROR : XGCD_OK;
}

/* The next word of RESULT that is VALID, or one that is not if there is none. */
static uint32_t next_result(const xgcd_port *port)
{
    uint32_t word, reads = READS_PER_COEFFICIENT;
    do
        word = port_read(port, XGCD_POLY_REG_RESULT);
    while (!value_barrier(word & XGCD_POLY_RESULT_VALID) && --reads);
    return word;
}

/* Reads the result. A reset ends it early, and a read that someone else has made moves its LAST. */
static xgcd_status unload(const xgcd_port *port, const xgcd_ring *ring, int16_t *coefficients,
                          uint32_t invertible)
{
    uint32_t too_large = 0, any = 0;
    for (size_t power = ring->degree; power--;) {
        const uint32_t word = next_result(port);
        const uint32_t flags = XGCD_POLY_RESULT_VALID | (power ? 0 : XGCD_POLY_RESULT_LAST);
        if (value_barrier(word & ~XGCD_POLY_RESULT_COEFFICIENT) != flags)
            return XGCD_DEVICE_ERROR;
        const uint32_t residue = FIELD(word, POLY_RESULT_COEFFICIENT);
        too_large |= mask_if_odd((ring->prime - 1u - residue) >> 31);
        any |= residue;
        coefficients[power] = (int16_t)(residue & INT16_MAX);
    }
    /* An inverse is never 0, and the lack of one always is. So on a sound device this mask is 0,
     * whatever the secrets are. */
    const uint32_t nonsense = too_large | (mask_if_nonzero(any) ^ invertible);
    return (xgcd_status)mask_select(nonsense, XGCD_DEVICE_ERROR, XGCD_OK);
}

static xgcd_status collect(const xgcd_device *device, const xgcd_ring *ring, int16_t *coefficients,
                           uint32_t *invertible, uint32_t *cycles)
{
    const xgcd_port *port = &device->port;
    const uint32_t errors = port_read(port, XGCD_POLY_REG_ERROR);
    if (value_barrier(errors & ~XGCD_POLY_ERROR_NO_INVERSE))
        return XGCD_DEVICE_ERROR;
    *invertible = mask_if_odd(~errors / XGCD_POLY_ERROR_NO_INVERSE);
    *cycles = port_read(port, XGCD_POLY_REG_CYCLES);
    if (*cycles != device->max_cycles)
        return XGCD_DEVICE_ERROR;
    return unload(port, ring, coefficients, *invertible);
}

xgcd_status xgcd_poly_device_run(const xgcd_device *device, const xgcd_ring *ring,
                                 int16_t *coefficients, uint32_t *invertible, uint32_t *cycles)
{
    *invertible = *cycles = 0;
    xgcd_status status = check_fit(device, ring);
    /* A job that another user has left running would not give way to a start. */
    if (status == XGCD_OK)
        status = xgcd_wipe(device);
    if (status != XGCD_OK)
        return status;

    status = load(device, ring->degree, coefficients);
    if (status == XGCD_OK)
        status = xgcd_device_await(device);
    if (status == XGCD_OK)
        status = collect(device, ring, coefficients, invertible, cycles);

    const xgcd_status ending = xgcd_wipe(device) == XGCD_OK ? XGCD_OK : XGCD_DEVICE_ERROR;
    return (xgcd_status)mask_select(mask_if_nonzero(status), status, ending);
}
