/* These move whole words where they can, as a C library's do. Mbed TLS's own inversion calls
 * memcpy in its loop, so a slow one would flatter libxgcd. */
#include <stdint.h>
#include <string.h>

typedef uint32_t __attribute__((may_alias)) word;

void *memcpy(void *to, const void *from, size_t length)
{
    unsigned char *out = to;
    const unsigned char *in = from;
    if (((uintptr_t)out | (uintptr_t)in) % sizeof(word) == 0)
#pragma clang loop unroll_count(4)
        for (; length >= sizeof(word); length -= sizeof(word)) {
            *(word *)out = *(const word *)in;
            out += sizeof(word);
            in += sizeof(word);
        }
    while (length--)
        *out++ = *in++;
    return to;
}

void *memset(void *to, int value, size_t length)
{
    unsigned char *out = to;
    if ((uintptr_t)out % sizeof(word) == 0)
#pragma clang loop unroll_count(4)
        for (; length >= sizeof(word); length -= sizeof(word)) {
            *(word *)out = (unsigned char)value * UINT32_C(0x01010101);
            out += sizeof(word);
        }
    while (length--)
        *out++ = (unsigned char)value;
    return to;
}
