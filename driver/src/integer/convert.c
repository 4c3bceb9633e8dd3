/* Numbers from and to any count of bytes. All goes through scratch, so that buffers may overlap. */
#include "../arguments.h"
#include "../scrub.h"
#include "bytes.h"

/* How many of `length` bytes fit n words. */
static size_t fitting(size_t length, size_t n)
{
    return length < 4 * n ? length : 4 * n;
}

/* Where the `low` lowest of `length` bytes begin. */
static size_t start_of(size_t low, size_t length, byte_order order)
{
    return order == LEAST_FIRST ? 0 : length - low;
}

static OPAQUE xgcd_status from_bytes(uint32_t *out, size_t bits, const uint8_t *bytes,
                                     size_t length, byte_order order, uint32_t *number,
                                     stack_use *stack)
{
    const xgcd_status refusal = check_arguments(out && bytes, bits);
    if (refusal != XGCD_OK)
        return refuse_number(refusal, out, bits, NULL);

    xgcd_note_stack(stack, MOVING_BYTES);
    const size_t n = XGCD_WORDS(bits), low = fitting(length, n);
    uint32_t lost = 0;
    for (size_t i = low; i < length; i++)
        lost |= bytes[byte_position(order, i, length)];
    words_clear(number, n);
    xgcd_unpack(number, bytes + start_of(low, length, order), low, order);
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
    const size_t n = XGCD_WORDS(bits), low = fitting(length, n);
    uint32_t lost = words_truncate(number, words, bits);
    for (size_t i = low; i < 4 * n; i++)
        lost |= number[i / 4] >> (i % 4 * 8);
    const uint32_t bad = mask_if_nonzero(lost);

    words_keep_if(~bad, number, n);
    xgcd_pack(out + start_of(low, length, order), low, number, order);
    for (size_t i = low; i < length; i++)
        ((volatile uint8_t *)out)[byte_position(order, i, length)] = 0;
    words_clear(number, n);
    return bad_operand_if(bad, XGCD_OK);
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
