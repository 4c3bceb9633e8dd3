/* What the drivers of all peripherals share: finding one, waiting for it and wiping it. */
#include "device.h"

#include "../mask.h"
#include "steps.h"

/* Far more than any core takes, and as much as a receipt can show. */
#define MOST_CYCLES (UINT32_C(1) << 24)

int xgcd_device_is_present(const xgcd_device *device)
{
    return device && device->capabilities && still_answers(device);
}

xgcd_status xgcd_device_await(const xgcd_device *device)
{
    return await(&device->port, most_polls(device));
}

uint32_t xgcd_device_await_clear(const xgcd_port *port, uint32_t capabilities)
{
    return await_clear(port, capabilities);
}

int xgcd_device_wipe(const xgcd_port *port, uint32_t capabilities)
{
    return wipe(port, capabilities);
}

#if XGCD_SELF_CHECK
/* ERROR.NO_INVERSE is a secret. A bus that has failed may give all ones. */
xgcd_status xgcd_blame(const xgcd_device *device)
{
    const uint32_t errors = port_read(&device->port, XGCD_REG_ERROR);
    const uint32_t causes = value_barrier(errors & ~XGCD_ERROR_NO_INVERSE);
    xgcd_device_wipe(&device->port, device->capabilities);
    return causes == (XGCD_ERROR_FAULT | XGCD_ERROR_NOT_CONVERGED) ? XGCD_DEVICE_FAULT
                                                                   : XGCD_BUS_FAULT;
}
#endif

xgcd_status xgcd_wipe(const xgcd_device *device)
{
    if (!xgcd_device_is_present(device))
        return XGCD_NO_DEVICE;
    return xgcd_device_wipe(&device->port, device->capabilities) ? XGCD_OK : XGCD_DEVICE_ERROR;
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
    if (capabilities & XGCD_CAPABILITIES_SELF_CHECK & ~KNOWN_SELF_CHECK)
        return XGCD_UNSUPPORTED;
    if (!xgcd_device_wipe(port, capabilities))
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

static int carries(const xgcd_port *port, uint32_t word)
{
    port_write(port, XGCD_REG_A, word);
    return port_read(port, XGCD_REG_A) == word;
}

/* Whether the probe of a device with SELF_CHECK met a sound bus. A data line that is stuck spoils
 * many words of a call, and in the top bits of their sum, those errors may cancel. A wrong word
 * that hid the self-check is found too, since each job first reads that again. */
static int is_bus_sound(const xgcd_device *device)
{
    const xgcd_port *port = &device->port;
    const uint32_t stripes = UINT32_C(0x55555555);
    const int works = carries(port, stripes) && carries(port, ~stripes) &&
                      port_read(port, XGCD_REG_MAX_CYCLES) == device->max_cycles;
    return xgcd_wipe(device) == XGCD_OK && works;
}

xgcd_status xgcd_probe(xgcd_device *device, const xgcd_port *port)
{
    const xgcd_status status =
        xgcd_device_probe(device, port, XGCD_IDENTITY, XGCD_MAP_MAJOR, is_gcd_core);
    if (checks_itself(device) && !is_bus_sound(device)) {
        device->capabilities = device->max_cycles = 0;
        return XGCD_BUS_FAULT;
    }
    return status;
}
