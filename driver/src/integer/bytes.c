#include "bytes.h"

/* Whole words go first, from the lowest up, and then the bytes that are left at the top. */
void xgcd_unpack(uint32_t *words, const uint8_t *bytes, size_t length, byte_order order)
{
    for (; length >= 4 && order == LEAST_FIRST; length -= 4, bytes += 4)
        *words++ = bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 |
                   (uint32_t)bytes[3] << 24;
    for (; length >= 4; length -= 4)
        *words++ = bytes[length - 1] | (uint32_t)bytes[length - 2] << 8 |
                   (uint32_t)bytes[length - 3] << 16 | (uint32_t)bytes[length - 4] << 24;
    uint32_t top = 0;
    for (size_t i = length; i-- > 0;)
        top = top << 8 | bytes[byte_position(order, i, length)];
    if (length)
        *words = top;
}

void xgcd_pack(uint8_t *bytes, size_t length, const uint32_t *words, byte_order order)
{
    for (; length >= 4 && order == LEAST_FIRST; length -= 4, bytes += 4) {
        const uint32_t word = *words++;
        bytes[0] = (uint8_t)word, bytes[1] = (uint8_t)(word >> 8);
        bytes[2] = (uint8_t)(word >> 16), bytes[3] = (uint8_t)(word >> 24);
    }
    for (; length >= 4; length -= 4) {
        const uint32_t word = *words++;
        bytes[length - 1] = (uint8_t)word, bytes[length - 2] = (uint8_t)(word >> 8);
        bytes[length - 3] = (uint8_t)(word >> 16), bytes[length - 4] = (uint8_t)(word >> 24);
    }
    for (size_t i = 0; i < length; i++)
        bytes[byte_position(order, i, length)] = (uint8_t)(*words >> 8 * i);
}
