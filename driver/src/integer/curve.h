/* The first way of inversion.h, written out for numbers of CURVE_WORDS. */
#ifndef XGCD_CURVE_H
#define XGCD_CURVE_H

#include "inversion.h"

#ifdef QUICK

#define CURVE_NEEDS (XGCD_CAPABILITIES_CALLS | XGCD_CAPABILITIES_CONSTANT_TIME)

/* A public function's other ways, after `outcome`. */
typedef xgcd_status invert_otherwise(const xgcd_device *device, uint32_t *out, const uint32_t *x,
                                     const uint32_t *m, size_t bits, xgcd_report *report,
                                     uint32_t options, xgcd_status outcome);

/* The first way for a polled job of CURVE_WORDS, whose arguments are sound, on a device that has
 * CURVE_NEEDS. The last checks run while the core does. */
ALWAYS_INLINE xgcd_status call_curve(const xgcd_device *device, uint32_t *out, const uint32_t *x,
                                     const uint32_t *m, size_t bits, xgcd_report *report,
                                     uint32_t options, invert_otherwise *otherwise, int checks)
{
    const size_t n = CURVE_WORDS;
    volatile uint32_t *registers = quick_registers(device, bits, 0);
    if (RARELY(!registers) || !quick_open(device, registers, (uint32_t)bits | options, checks))
        return otherwise(device, out, x, m, bits, report, options, UNTRIED);

    quick_send(registers, m, n, checks);
    quick_send(registers, x, n, checks);
    if (RARELY(!quick_is_odd(m, n, options))) /* The way that takes it starts with a wipe. */
        return otherwise(device, out, x, m, bits, report, options, UNTRIED);
    if (RARELY(overlap(out, x, n)) || RARELY(overlap(out, m, n)))
        return otherwise(device, out, x, m, bits, report, options, XGCD_BUSY);
    uint32_t verdict;
    const xgcd_status outcome =
        quick_collect(&device, registers, out, n, report, &verdict, 1, checks);
    if (outcome != XGCD_OK)
        return otherwise(device, out, x, m, bits, report, options, outcome);
    return take_briefly(&verdict);
}

/* That, where it can serve. It is written out in its caller, where `options` and `otherwise` are
 * constants, once for each kind of device. */
ALWAYS_INLINE xgcd_status invert_curve(const xgcd_device *device, uint32_t *out, const uint32_t *x,
                                       const uint32_t *m, size_t bits, xgcd_report *report,
                                       uint32_t options, invert_otherwise *otherwise)
{
    if (RARELY(!device) || RARELY(!out) || RARELY(!x) || RARELY(!m) ||
        RARELY(32 * CURVE_WORDS - bits >= 32) || RARELY(bits > XGCD_MAX_BITS) ||
        RARELY(device->port.wait))
        return otherwise(device, out, x, m, bits, report, options, UNTRIED);
    const uint32_t kind = device->capabilities & (CURVE_NEEDS | KNOWN_SELF_CHECK);
    if (USUALLY(kind == CURVE_NEEDS))
        return call_curve(device, out, x, m, bits, report, options, otherwise, 0);
    if (kind == (CURVE_NEEDS | KNOWN_SELF_CHECK))
        return call_curve(device, out, x, m, bits, report, options, otherwise, 1);
    return otherwise(device, out, x, m, bits, report, options, UNTRIED);
}

#endif

#endif
