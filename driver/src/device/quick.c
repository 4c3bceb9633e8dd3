#include "quick.h"

#ifdef QUICK

/* It sends all but a modulus that the device has kept. */
int xgcd_quick_begin(const xgcd_device *device, const device_call *call)
{
    const size_t n = XGCD_WORDS(call->bits);
    const int is_public = (call->options & XGCD_CALL_VARIABLE_TIME) != 0;
    const uint32_t mode = is_public ? 0 : XGCD_CAPABILITIES_CONSTANT_TIME;
    volatile uint32_t *registers = quick_registers(device, call->bits, call_needs(call) | mode);
    if (!registers || !quick_is_odd(call->m, n, call->options))
        return 0;

    const int checks = checks_itself(device);
    const xgcd_modulus *kept = call_kept(device, call);
    const int is_held = kept && quick_holds(registers, kept);
    if (!is_held && !quick_open(device, registers, call_word(call, kept), checks))
        return 0;
    if (kept)
        quick_send_fingerprint(registers, kept, checks);
    if (!is_held) {
        if (kept)
            store_word(mapped_word(registers, XGCD_REG_OWNER), owner_of(kept));
        quick_send(registers, call->m, n, checks);
        if (call->scale)
            quick_send(registers, call->scale, n, checks);
    }
    if (device->port.wait)
        store_word(mapped_word(registers, XGCD_REG_INTERRUPT), XGCD_INTERRUPT_ENABLE);
    quick_send(registers, call->x, n, checks);
    return 1;
}

/* If the device fails, software needs the inputs. So they stay until the receipt has come. */
OPAQUE xgcd_status xgcd_quick_end(const xgcd_device *device, const device_call *call, uint32_t *out,
                                  xgcd_report *report, uint32_t *verdict)
{
    const size_t n = XGCD_WORDS(call->bits);
    const int overlaps = overlap(out, call->x, n) || overlap(out, call->m, n) ||
                         (call->scale && overlap(out, call->scale, n));
    uint32_t scratch[MAX_WORDS];
    const xgcd_status status = quick_collect(&device, device->port.base, overlaps ? scratch : out,
                                             n, report, verdict, 0, checks_itself(device));
    if (overlaps && status == XGCD_OK)
        take_traceless(out, scratch, n);
    else if (overlaps)
        words_clear(scratch, n);
    return status;
}

#endif
