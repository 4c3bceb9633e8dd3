/* A call through any port. quick.h has one for a mapped port. */
#include "call.h"

#include "../mask.h"

static void account(const xgcd_device *device, uint32_t sum)
{
    if (checks_itself(device))
        port_write(&device->port, XGCD_REG_CALL_SUM, sum);
}

static void send(const xgcd_device *device, const uint32_t *words, size_t bits)
{
    uint32_t sum = 0;
    for (const uint32_t *end = words + XGCD_WORDS(bits); words != end; sum += *words++)
        port_write(&device->port, XGCD_REG_OPERAND, *words);
    account(device, sum);
}

static xgcd_status admit_call(const xgcd_device *device, const device_call *call, stack_use *stack)
{
    return admit(device, call->bits, OPTIONS_OF(call), call_needs(call), stack);
}

/* The wipe needs no check, since a device that has missed it takes nothing and gives no receipt. */
static void load(const xgcd_device *device, const device_call *call)
{
    const xgcd_port *port = &device->port;
    const xgcd_modulus *kept = call_kept(device, call);
    const uint32_t word = call_word(call, kept);
    port_write(port, XGCD_REG_COMMAND, XGCD_COMMAND_WIPE);
    port_write(port, XGCD_REG_CALL, word);
    account(device, word);
    if (kept) {
        port_write(port, XGCD_REG_OWNER, owner_of(kept));
        port_write(port, XGCD_REG_FINGERPRINT, kept->fingerprint);
    }
    send(device, call->m, call->bits);
    if (SCALE_OF(call))
        send(device, call->scale, call->bits);
}

#ifndef XGCD_NO_FALLBACK
xgcd_status xgcd_call_open(const xgcd_device *device, const device_call *call, stack_use *stack)
{
    const xgcd_status refusal = admit_call(device, call, stack);
    if (refusal == XGCD_OK)
        load(device, call);
    return refusal;
}
#endif

/* Sends the call's numbers, and waits for its job. */
static xgcd_status send_and_await(const xgcd_device *device, const device_call *call)
{
    const xgcd_port *port = &device->port;
    const xgcd_modulus *kept = call_kept(device, call);
    if (kept && port_read(port, XGCD_REG_OWNER) == owner_of(kept)) {
        port_write(port, XGCD_REG_FINGERPRINT, kept->fingerprint);
        if (checks_itself(device))
            port_write(port, XGCD_REG_FINGERPRINT, kept->fingerprint);
    } else {
        load(device, call);
    }
    if (port->wait)
        port_write(port, XGCD_REG_INTERRUPT, XGCD_INTERRUPT_ENABLE);
    send(device, call->x, call->bits);
    return xgcd_device_await(device);
}

/* Whether a receipt is sealed, and the wipe that it began is complete. */
static int is_sound(const xgcd_device *device, uint32_t receipt)
{
    const uint32_t health = value_barrier(PUBLIC_PART(receipt) & HEALTH);
    const uint32_t needs_status = checks_itself(device) ? SEALED : SEALED_BUT_CLEARING;
    if (health != needs_status)
        return health == SEALED;
    return is_wiped(xgcd_device_await_clear(&device->port, device->capabilities));
}

xgcd_status xgcd_call_run(const xgcd_device *device, const device_call *call, uint32_t *out,
                          xgcd_report *report, xgcd_status *outcome, stack_use *stack)
{
    if ((*outcome = admit_call(device, call, stack)) != XGCD_OK)
        return *outcome;
#ifndef XGCD_NO_FALLBACK
    if (call_is_foreign(device, call))
        return *outcome = XGCD_UNSUPPORTED;
#endif
    const xgcd_port *port = &device->port;
    const int checks = checks_itself(device);
    if ((*outcome = send_and_await(device, call)) == XGCD_OK) {
        uint32_t sum = 0;
        for (const uint32_t *end = out + XGCD_WORDS(call->bits); out != end; out++)
            sum += *out = port_read(port, XGCD_REG_RESULT);
        const uint32_t answer = port_read(port, checks ? XGCD_REG_SUMMARY : XGCD_REG_RECEIPT);
        account(device, sum + answer);
        const uint32_t receipt = checks ? port_read(port, XGCD_REG_RECEIPT) : answer;
        if (report) {
            report->path = XGCD_PATH_HARDWARE;
            report->device = XGCD_OK;
            report->cycles = receipt_cycles(PUBLIC_PART(answer));
        }
        if (is_sound(device, receipt))
            return (xgcd_status)(answer & XGCD_RECEIPT_VERDICT);
        *outcome = XGCD_DEVICE_ERROR;
    }
    if (checks && *outcome == XGCD_DEVICE_ERROR)
        return *outcome = xgcd_blame(device);
    xgcd_device_wipe(port, device->capabilities);
    return *outcome;
}
