/* An inversion as a call, on a core with CALLS: the fewest transfers, and no checks in software.
 *
 * The device starts on the last word, flags an operand that does not fit, and gives zeros if there
 * is no inverse. Its receipt says that nothing disturbed the call, and reading that wipes it. The
 * numbers and the receipt's verdict are secrets. The verdict is the call's xgcd_status.
 *
 * A device with SELF_CHECK gives no seal unless the words written to CALL_SUM add up to those of
 * CALL, OPERAND, RESULT and SUMMARY. The last has the verdict and the cycles where a receipt does.
 * No sum covers the fingerprint, so it is sent twice. Nor does one cover the receipt, so STATUS
 * must then show the wipe that only a true seal starts.
 *
 * For speed the sequence is written out four times, and a change to it must reach them all: in
 * call.c for any port, and from the steps of quick.h in quick.c, in call_curve of integer/curve.h,
 * and in invert_held of integer/prepared.c.
 */
#ifndef XGCD_CALL_H
#define XGCD_CALL_H

#include "built_in.h"
#include "steps.h"

/* A receipt's public part, which is all that lies above its verdict. */
#define VERDICT_BITS 2
#define PUBLIC_PART(fields) ((fields) >> VERDICT_BITS)
#define HEALTH PUBLIC_PART(XGCD_RECEIPT_SEAL | XGCD_RECEIPT_CLEARING)
#define SEALED PUBLIC_PART(XGCD_SEAL << XGCD_RECEIPT_SEAL_SHIFT)
#define SEALED_BUT_CLEARING (SEALED | PUBLIC_PART(XGCD_RECEIPT_CLEARING))

ALWAYS_INLINE uint32_t receipt_cycles(uint32_t public_part)
{
    return public_part >> (XGCD_RECEIPT_CYCLES_SHIFT - VERDICT_BITS);
}

/* The modulus is odd. The numbers need not fit `bits`, nor the scale be at most m. */
typedef struct device_call {
    const uint32_t *x, *m;
    const uint32_t *scale; /* Or NULL. */
    size_t bits;
    uint32_t options;             /* CALL's VARIABLE_TIME and BIG_ENDIAN. */
    const xgcd_modulus *prepared; /* Where m and the scale lie, if they may be kept, or NULL. */
} device_call;

ALWAYS_INLINE void call_init(device_call *call, const uint32_t *x, const uint32_t *m, size_t bits,
                             uint32_t options)
{
    call->x = x;
    call->m = m;
    call->scale = NULL;
    call->bits = bits;
    call->options = options;
    call->prepared = NULL;
}

/* A build without the fallback has no function that gives any of these, and so saves their code. */
#ifdef XGCD_NO_FALLBACK
#define OPTIONS_OF(call) ((void)(call), 0u)
#define SCALE_OF(call) ((void)(call), (const uint32_t *)NULL)
#define PREPARED_OF(call) ((void)(call), (const xgcd_modulus *)NULL)
#else
#define OPTIONS_OF(call) ((call)->options)
#define SCALE_OF(call) ((call)->scale)
#define PREPARED_OF(call) ((call)->prepared)
#endif

/* The CAPABILITIES that a call needs, besides its width and its mode. */
ALWAYS_INLINE uint32_t call_needs(const device_call *call)
{
    return XGCD_CAPABILITIES_CALLS | (SCALE_OF(call) ? XGCD_CAPABILITIES_SCALE : 0);
}

/* Whether `device` has a built-in modulus, and the call has another one or another width. Such a
 * call gets no seal. So a caller in a hurry may ask only once it has failed, and a boot ROM, which
 * has no other way to try, need not ask at all. */
ALWAYS_INLINE int call_is_foreign(const xgcd_device *device, const device_call *call)
{
    return has_built_in(device) && (call->bits != FIELD(device->capabilities, CAPABILITIES_WIDTH) ||
                                    !xgcd_is_built_in(device, call->m, call->bits));
}

/* The modulus that `device` is to keep, or NULL. */
ALWAYS_INLINE const xgcd_modulus *call_kept(const xgcd_device *device, const device_call *call)
{
    return (device->capabilities & XGCD_CAPABILITIES_KEEPING) ? PREPARED_OF(call) : NULL;
}

/* What opens the call, when it is written to CALL. */
ALWAYS_INLINE uint32_t call_word(const device_call *call, const xgcd_modulus *kept)
{
    const uint32_t options = (SCALE_OF(call) ? XGCD_CALL_SCALED : 0) | (kept ? XGCD_CALL_KEEP : 0);
    return (uint32_t)call->bits << XGCD_CALL_OPERAND_BITS_SHIFT | OPTIONS_OF(call) | options;
}

/* What OWNER holds while the device keeps this modulus. On a 32-bit processor, two moduli that a
 * program has at one time differ in it. The fingerprint tells apart any that do not. */
ALWAYS_INLINE uint32_t owner_of(const xgcd_modulus *modulus)
{
    const uintptr_t address = (uintptr_t)modulus;
    return (uint32_t)(address & UINT32_MAX);
}

/* Wipes the device, and gives it the call's modulus and scale. Any status but XGCD_OK says why it
 * cannot do the call, and then nothing has been written. */
xgcd_status xgcd_call_open(const xgcd_device *device, const device_call *call, stack_use *stack);

/* Does the whole call, but leaves out a modulus that the device has kept. If it sets `*outcome` to
 * XGCD_OK, it has filled in `out` and any `report`, and returns the verdict. Any other outcome says
 * why not, and the device has been wiped if it was given anything. `out` may overlap the inputs,
 * but even a failure overwrites it. */
xgcd_status xgcd_call_run(const xgcd_device *device, const device_call *call, uint32_t *out,
                          xgcd_report *report, xgcd_status *outcome, stack_use *stack);

#endif
