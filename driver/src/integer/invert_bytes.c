/* xgcd_invert_be and xgcd_invert_le.
 *
 * Bytes that are whole, aligned words go to the device as they lie, and it sees to their order.
 * Any others are first unpacked.
 */
#include "bytes.h"
#include "curve.h"

/* The first of `own` takes the numbers as words, and the second serves the inversion. */
static OPAQUE xgcd_status invert_unpacked(inversion *task, uint8_t *out, const uint8_t *x,
                                          const uint8_t *m, byte_order order, operands own[2],
                                          stack_use *stack)
{
    const size_t bits = task->call.bits;
    const xgcd_status refusal = check_arguments(out && x && m, bits);
    if (refusal != XGCD_OK)
        return xgcd_refuse(refusal, out, XGCD_BYTES(believed_bits(bits)), task->report);

    /* These bytes always fit the words. The inversion checks the bits from `bits` up. */
    xgcd_note_stack(stack, transfer_bytes(task->device));
    const size_t length = XGCD_BYTES(bits);
    xgcd_unpack(own->x, x, length, order);
    xgcd_unpack(own->m, m, length, order);
    task->call.x = task->out = own->x;
    task->call.m = own->m;
    const xgcd_status status = invert_quickly(task)
                                   ? quick_verdict(task)
                                   : xgcd_invert_words(task, xgcd_inverse_job, own + 1, stack);
    xgcd_pack(out, length, own->x, order);

    operands_clear(own, XGCD_WORDS(bits));
    return status;
}

static NOINLINE xgcd_status invert_bytes(const xgcd_device *device, uint8_t *out, const uint8_t *x,
                                         const uint8_t *m, size_t bits, xgcd_report *report,
                                         byte_order order, xgcd_status outcome)
{
    inversion task;
    operands own[2];
    stack_use stack = NO_STACK_USE;
    inversion_init(&task, device, NULL, NULL, NULL, bits, report, 0, outcome);
    return scrub(invert_unpacked(&task, out, x, m, order, own, &stack), &stack);
}

#ifdef QUICK

/* The pointers are to bytes, which only assembly reads as words. */
static NOINLINE xgcd_status invert_aligned(const xgcd_device *device, uint32_t *out,
                                           const uint32_t *x, const uint32_t *m, size_t bits,
                                           xgcd_report *report, uint32_t options,
                                           xgcd_status outcome)
{
    inversion task;
    inversion_init(&task, device, out, x, m, bits, report, options, outcome);
    if (invert_quickly(&task))
        return quick_verdict(&task);
    return invert_bytes(device, (uint8_t *)out, (const uint8_t *)x, (const uint8_t *)m, bits,
                        report, options ? MOST_FIRST : LEAST_FIRST, task.outcome);
}

#endif

ALWAYS_INLINE xgcd_status invert(const xgcd_device *device, uint8_t *out, const uint8_t *x,
                                 const uint8_t *m, size_t bits, xgcd_report *report,
                                 byte_order order)
{
#ifdef QUICK
    const uintptr_t ends = (uintptr_t)out | (uintptr_t)x | (uintptr_t)m | XGCD_BYTES(bits);
    if (USUALLY(ends % WORD_BYTES == 0))
        return invert_curve(device, (void *)out, (const void *)x, (const void *)m, bits, report,
                            order == MOST_FIRST ? XGCD_CALL_BIG_ENDIAN : 0, invert_aligned);
#endif
    return invert_bytes(device, out, x, m, bits, report, order, UNTRIED);
}

xgcd_status xgcd_invert_be(const xgcd_device *device, uint8_t *out, const uint8_t *x,
                           const uint8_t *m, size_t bits, xgcd_report *report)
{
    return invert(device, out, x, m, bits, report, MOST_FIRST);
}

xgcd_status xgcd_invert_le(const xgcd_device *device, uint8_t *out, const uint8_t *x,
                           const uint8_t *m, size_t bits, xgcd_report *report)
{
    return invert(device, out, x, m, bits, report, LEAST_FIRST);
}
