/* Between numbers and strings of bytes. */
#ifndef XGCD_BYTES_H
#define XGCD_BYTES_H

#include "../words.h"

typedef enum byte_order { LEAST_FIRST, MOST_FIRST } byte_order;

/* Where the byte of weight 256^i lies. */
static inline size_t byte_position(byte_order order, size_t i, size_t length)
{
    return order == LEAST_FIRST ? i : length - 1 - i;
}

/* Reads `length` bytes into as many words as they reach, and writes them from that many. */
void xgcd_unpack(uint32_t *words, const uint8_t *bytes, size_t length, byte_order order);
void xgcd_pack(uint8_t *bytes, size_t length, const uint32_t *words, byte_order order);

#endif
