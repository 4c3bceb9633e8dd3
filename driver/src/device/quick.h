/* The steps of a call through a mapped port, with no scrub and hardly any overhead.
 *
 * They call no function, so one that is made of them needs no frame. QUICK is defined in the builds
 * that have them. A step that takes `checks` must be told whether the device has SELF_CHECK.
 */
#ifndef XGCD_QUICK_H
#define XGCD_QUICK_H

#include "../words.h"
#include "call.h"
#include "traceless.h"

#ifdef TRACELESS
#define QUICK

/* The numbers of most curves have this many words, so it gets code of its own, with no loop. */
#define CURVE_WORDS 8u

/* The registers, if these steps can drive `device` and it has what a call `needs`, or NULL. */
ALWAYS_INLINE volatile uint32_t *quick_registers(const xgcd_device *device, size_t bits,
                                                 uint32_t needs)
{
    const uint32_t capabilities = device->capabilities;
    if (RARELY(needs & ~capabilities) || RARELY(bits > FIELD(capabilities, CAPABILITIES_WIDTH)))
        return NULL;
    return device->port.base;
}

/* Whether the modulus, as n words or as big-endian bytes, is odd. */
ALWAYS_INLINE int quick_is_odd(const uint32_t *m, size_t n, uint32_t options)
{
    const size_t lowest = (options & XGCD_CALL_BIG_ENDIAN) ? n * WORD_BYTES - 1 : 0;
    return is_odd_traceless((const uint8_t *)m + lowest);
}

/* Wipes the device and writes `word` to CALL, unless it no longer answers as when probed. */
ALWAYS_INLINE int quick_open(const xgcd_device *device, volatile uint32_t *registers, uint32_t word,
                             int checks)
{
    if (RARELY(load_word(mapped_word(registers, XGCD_REG_CAPABILITIES)) != device->capabilities))
        return 0;
    store_word(mapped_word(registers, XGCD_REG_COMMAND), XGCD_COMMAND_WIPE);
    store_word(mapped_word(registers, XGCD_REG_CALL), word);
    if (checks)
        store_word(mapped_word(registers, XGCD_REG_CALL_SUM), word);
    return 1;
}

ALWAYS_INLINE void quick_send(volatile uint32_t *registers, const uint32_t *words, size_t n,
                              int checks)
{
    volatile uint32_t *to = mapped_word(registers, XGCD_REG_OPERAND);
    if (checks)
        send_summed(to, mapped_word(registers, XGCD_REG_CALL_SUM), words, n);
    else
        send_traceless(to, words, n);
}

ALWAYS_INLINE void quick_receive(volatile uint32_t *registers, uint32_t *words, size_t n,
                                 int checks)
{
    const volatile uint32_t *from = mapped_word(registers, XGCD_REG_RESULT);
    if (checks)
        receive_summed(words, mapped_word(registers, XGCD_REG_CALL_SUM), from, n);
    else
        receive_traceless(words, from, n);
}

ALWAYS_INLINE int quick_holds(volatile uint32_t *registers, const xgcd_modulus *modulus)
{
    return load_word(mapped_word(registers, XGCD_REG_OWNER)) == owner_of(modulus);
}

ALWAYS_INLINE void quick_send_fingerprint(volatile uint32_t *registers, const xgcd_modulus *modulus,
                                          int checks)
{
    move_traceless(mapped_word(registers, XGCD_REG_FINGERPRINT), &modulus->fingerprint);
    if (checks)
        move_traceless(mapped_word(registers, XGCD_REG_FINGERPRINT), &modulus->fingerprint);
}

/* Whether two arrays of n words share a byte. */
ALWAYS_INLINE int overlap(const void *a, const void *b, size_t n)
{
    const uintptr_t reach = n * WORD_BYTES - 1;
    return (uintptr_t)a - (uintptr_t)b + reach <= 2 * reach;
}

/* A constant that goes into a register here, and not just before it is used. */
ALWAYS_INLINE uint32_t loaded_now(uint32_t value)
{
    __asm__ volatile("" : "+r"(value));
    return value;
}

/* Polls for the job, and takes its result and its verdict. Any status but XGCD_OK says why that
 * failed, and leaves the device to be wiped. What comes before the first poll costs no time, and
 * `*device` is not even loaded unless that finds the job busy. The verdict is for take_status, or
 * if the caller `is_brief`, for take_briefly. */
ALWAYS_INLINE xgcd_status quick_collect(const xgcd_device *const *device,
                                        volatile uint32_t *registers, uint32_t *out, size_t n,
                                        xgcd_report *report, uint32_t *verdict, int is_brief,
                                        int checks)
{
    xgcd_port port;
    port_map(&port, registers);
    if (report) {
        report->path = XGCD_PATH_HARDWARE;
        report->device = XGCD_OK;
    }
    const uint32_t sealed = loaded_now(SEALED);
    const uint32_t done = loaded_now(XGCD_STATUS_DONE | XGCD_STATUS_INTERRUPT);
    if (RARELY(port_read(&port, XGCD_REG_STATUS) != done)) {
        const xgcd_status status = await(&port, most_polls(*device));
        if (status != XGCD_OK)
            return status;
    }

    quick_receive(registers, out, n, checks);
    volatile uint32_t *sums = mapped_word(registers, XGCD_REG_CALL_SUM);
    const volatile uint32_t *last = mapped_word(registers, XGCD_REG_RECEIPT);
    const volatile uint32_t *from = checks ? mapped_word(registers, XGCD_REG_SUMMARY) : last;
    const uint32_t answer = is_brief ? split_briefly(verdict, sums, checks, from)
                                     : split_traceless(verdict, sums, checks, from);
    const uint32_t receipt = checks ? public_traceless(last) : answer;
    if ((RARELY((receipt & HEALTH) != sealed) &&
         (checks || (receipt & HEALTH) != SEALED_BUT_CLEARING ||
          !is_wiped(await_clear(&port, (*device)->capabilities)))) ||
        (checks && RARELY(port_read(&port, XGCD_REG_STATUS)))) {
        if (is_brief)
            drop_briefly(verdict);
        else
            words_clear(verdict, 1);
        return XGCD_DEVICE_ERROR;
    }
    if (USUALLY(report))
        report->cycles = receipt_cycles(answer);
    return XGCD_OK;
}

/* The two halves of a call of any width. The first returns whether it has sent the numbers, and if
 * not, it has written nothing. The second is as quick_collect, with a verdict for take_status, but
 * `out` may overlap the inputs. */
int xgcd_quick_begin(const xgcd_device *device, const device_call *call);
xgcd_status xgcd_quick_end(const xgcd_device *device, const device_call *call, uint32_t *out,
                           xgcd_report *report, uint32_t *verdict);

#endif

#endif
