/* Each way in which the library reaches a mapped register, for test_c_port.py to disassemble.
 *
 * The port is a local variable, so all that these functions touch, apart from the stack, is the
 * registers and the words that go to them and come from them. */
#include "../src/device/port.h"

/* Inlining drops the branches for callbacks, whose accesses are all to memory. */
#define FLAT __attribute__((flatten))

#define MAPPED(port)                                 \
    xgcd_port port;                                  \
    port.base = (volatile uint32_t *)0x20000000;     \
    port.read = NULL, port.write = NULL, port.context = NULL

/* With a small XGCD_MAX_BITS, or for one curve, the compiler knows the count of words. */
#define BLOCK(name, count)                          \
    FLAT void name(uint32_t *words, size_t n)       \
    {                                               \
        MAPPED(port);                               \
        (void)n;                                    \
        copy_words(port.base + 256, words, count);  \
        copy_words(words, port.base + 1024, count); \
    }

BLOCK(any_width, n)
BLOCK(bits_224, XGCD_WORDS(224))
BLOCK(bits_255, XGCD_WORDS(255))
BLOCK(bits_521, XGCD_WORDS(521))

/* As the squarer's driver does. */
FLAT uint32_t word_by_word(uint32_t n)
{
    MAPPED(port);
    uint32_t sum = 0;
    for (uint32_t i = 0; i < n; i++)
        port_write(&port, WORD_BYTES * i, i);
    for (uint32_t i = 0; i < n; i++)
        sum += port_read(&port, WORD_BYTES * i);
    return sum;
}
