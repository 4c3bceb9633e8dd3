/* Numbers as strings of bytes. Everything goes through scratch, so that buffers may overlap. */
#include "../arguments.h"
#include "../bingcd/bingcd.h"
#include "invert.h"

typedef enum byte_order { LEAST_FIRST, MOST_FIRST } byte_order;

/* Where the byte of weight 256^i lies. */
static size_t position(byte_order order, size_t i, size_t length)
{
    return order == LEAST_FIRST ? i : length - 1 - i;
}

/* Reads bytes into n words. Returns 0 unless a byte that found no room was set. */
static uint32_t unpack(uint32_t *words, size_t n, const uint8_t *bytes, size_t length,
                       byte_order order)
{
    uint32_t lost = 0;
    words_clear(words, n);
    for (size_t i = 0; i < length; i++) {
        const uint32_t byte = bytes[position(order, i, length)];
        if (i / 4 < n)
            words[i / 4] |= byte << (i % 4 * 8);
        else
            lost |= byte;
    }
    return lost;
}

static uint8_t byte_of(const uint32_t *words, size_t n, size_t i)
{
    return (uint8_t)(i / 4 < n ? words[i / 4] >> (i % 4 * 8) : 0);
}

static void pack(uint8_t *bytes, size_t length, const uint32_t *words, size_t n, byte_order order)
{
    for (size_t i = 0; i < length; i++)
        bytes[position(order, i, length)] = byte_of(words, n, i);
}

static OPAQUE xgcd_status from_bytes(uint32_t *out, size_t bits, const uint8_t *bytes,
                                     size_t length, byte_order order, uint32_t *number,
                                     stack_use *stack)
{
    const xgcd_status refusal = check_arguments(out && bytes, bits);
    if (refusal != XGCD_OK)
        return refuse_number(refusal, out, bits, NULL);

    xgcd_note_stack(stack, MOVING_BYTES);
    const size_t n = XGCD_WORDS(bits);
    uint32_t lost = unpack(number, n, bytes, length, order);
    lost |= words_truncate(out, number, bits);
    const uint32_t bad = mask_if_nonzero(lost);

    words_keep_if(~bad, out, n);
    words_clear(number, n);
    return bad_operand_if(bad, XGCD_OK);
}

static OPAQUE xgcd_status to_bytes(uint8_t *out, size_t length, const uint32_t *words, size_t bits,
                                   byte_order order, uint32_t *number, stack_use *stack)
{
    const xgcd_status refusal = check_arguments(out && words, bits);
    if (refusal != XGCD_OK)
        return xgcd_refuse(refusal, out, length, NULL);

    xgcd_note_stack(stack, MOVING_BYTES);
    const size_t n = XGCD_WORDS(bits);
    uint32_t lost = words_truncate(number, words, bits);
    for (size_t i = length; i < 4 * n; i++)
        lost |= byte_of(number, n, i);
    const uint32_t bad = mask_if_nonzero(lost);

    words_keep_if(~bad, number, n);
    pack(out, length, number, n, order);
    words_clear(number, n);
    return bad_operand_if(bad, XGCD_OK);
}

/* The first of `own` takes the numbers as words, and the second serves the inversion. */
static OPAQUE xgcd_status invert_bytes(const xgcd_device *device, uint8_t *out, const uint8_t *x,
                                       const uint8_t *m, size_t bits, xgcd_report *report,
                                       byte_order order, operands own[2], stack_use *stack)
{
    const xgcd_status refusal = check_arguments(out && x && m, bits);
    if (refusal != XGCD_OK)
        return xgcd_refuse(refusal, out, XGCD_BYTES(believed_bits(bits)), report);

    /* These bytes always fit the words. The inversion checks the bits from `bits` up. */
    const size_t n = XGCD_WORDS(bits), length = XGCD_BYTES(bits);
    unpack(own->x, n, x, length, order);
    unpack(own->m, n, m, length, order);
    const xgcd_status status = xgcd_invert_words(device, own->x, own->x, own->m, bits, report,
                                                 own + 1, stack, xgcd_bingcd, 0);
    pack(out, length, own->x, n, order);

    operands_clear(own, n);
    return status;
}

xgcd_status xgcd_from_be(uint32_t *out, size_t bits, const uint8_t *bytes, size_t length)
{
    uint32_t number[MAX_WORDS];
    stack_use stack = NO_STACK_USE;
    return scrub(from_bytes(out, bits, bytes, length, MOST_FIRST, number, &stack), &stack);
}

xgcd_status xgcd_from_le(uint32_t *out, size_t bits, const uint8_t *bytes, size_t length)
{
    uint32_t number[MAX_WORDS];
    stack_use stack = NO_STACK_USE;
    return scrub(from_bytes(out, bits, bytes, length, LEAST_FIRST, number, &stack), &stack);
}

xgcd_status xgcd_to_be(uint8_t *out, size_t length, const uint32_t *words, size_t bits)
{
    uint32_t number[MAX_WORDS];
    stack_use stack = NO_STACK_USE;
    return scrub(to_bytes(out, length, words, bits, MOST_FIRST, number, &stack), &stack);
}

xgcd_status xgcd_to_le(uint8_t *out, size_t length, const uint32_t *words, size_t bits)
{
    uint32_t number[MAX_WORDS];
    stack_use stack = NO_STACK_USE;
    return scrub(to_bytes(out, length, words, bits, LEAST_FIRST, number, &stack), &stack);
}

xgcd_status xgcd_invert_be(const xgcd_device *device, uint8_t *out, const uint8_t *x,
                           const uint8_t *m, size_t bits, xgcd_report *report)
{
    operands own[2];
    stack_use stack = NO_STACK_USE;
    return scrub(invert_bytes(device, out, x, m, bits, report, MOST_FIRST, own, &stack), &stack);
}

xgcd_status xgcd_invert_le(const xgcd_device *device, uint8_t *out, const uint8_t *x,
                           const uint8_t *m, size_t bits, xgcd_report *report)
{
    operands own[2];
    stack_use stack = NO_STACK_USE;
    return scrub(invert_bytes(device, out, x, m, bits, report, LEAST_FIRST, own, &stack), &stack);
}
