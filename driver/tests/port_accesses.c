/* Each way in which the library reaches a mapped register, for test_c_port.py to disassemble.
 *
 * The port is a local variable, so all that these functions touch, apart from the stack, is the
 * registers and the words that go to them and come from them. */
#include "../src/device/quick.h"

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

/* Each step of the quick way that reaches a register. The device is a local variable too. */
#define CALL(name, count)                                                                     \
    FLAT uint32_t name(const xgcd_modulus *modulus, uint32_t *words, size_t n, int checks)    \
    {                                                                                         \
        MAPPED(port);                                                                         \
        xgcd_device device;                                                                   \
        uint32_t verdict;                                                                     \
        volatile uint32_t *sums = mapped_word(port.base, XGCD_REG_CALL_SUM);                  \
        const volatile uint32_t *receipt = mapped_word(port.base, XGCD_REG_RECEIPT);          \
        (void)n;                                                                              \
        device.capabilities = 256;                                                            \
        if (!quick_holds(port.base, modulus) && !quick_open(&device, port.base, 256, checks)) \
            return 0;                                                                         \
        quick_send(port.base, words, count, checks);                                          \
        quick_send_fingerprint(port.base, modulus, checks);                                   \
        quick_receive(port.base, words, count, checks);                                       \
        return split_traceless(&verdict, sums, checks, receipt) + public_traceless(receipt);  \
    }

CALL(call_of_any_width, n)
CALL(call_for_a_curve, CURVE_WORDS)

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
