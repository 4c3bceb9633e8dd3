/* Inverts one number modulo 2^255 - 19 in each way that the library offers, and times the calls. */
#include <xgcd.h>

#include "accelerator.h"
#include "board.h"
#include "console.h"

#define BITS 255

/* Numbers have their least significant word first. */
static const uint32_t prime[XGCD_WORDS(BITS)] = {0xffffffed, 0xffffffff, 0xffffffff, 0xffffffff,
                                                 0xffffffff, 0xffffffff, 0xffffffff, 0x7fffffff};
/* 3^160, which has no pattern and nearly fills the width. */
static const uint32_t x[XGCD_WORDS(BITS)] = {0x8d6db881, 0x4644e399, 0x9ede434e, 0xb4f9165c,
                                             0xd9bb9c14, 0x34550e63, 0x20d696c8, 0x304d37f1};

/* Times `call`, which fills in `inverse` and `report`, and prints all of that. */
#define TIME(call)                                                                   \
    do {                                                                             \
        uint32_t inverse[XGCD_WORDS(BITS)];                                          \
        xgcd_report report;                                                          \
        const uint32_t start = cpu_cycles();                                         \
        const xgcd_status status = call;                                             \
        const uint32_t cycles = cpu_cycles() - start;                                \
        print_call(status, &report, accelerator_take_interrupts(), cycles, inverse); \
    } while (0)

/* `device` is all that differs between hardware and software. */
static void invert(const xgcd_device *device)
{
    TIME(xgcd_invert(device, inverse, x, prime, BITS, &report));
}

/* This call knows its modulus, and so has a faster fallback. */
static void invert_p25519(const xgcd_device *device)
{
    TIME(xgcd_invert_p25519(device, inverse, x, &report));
}

/* The device keeps the modulus, so each call sends only its number. */
static void invert_prepared(const xgcd_device *device)
{
    static xgcd_modulus modulus;
    xgcd_prepare(device, &modulus, prime, BITS);
    TIME(xgcd_invert_prepared(&modulus, inverse, x, &report));
    xgcd_release(&modulus);
}

/* Bytes that are aligned as words go to the device as they lie. */
static void invert_be(const xgcd_device *device)
{
    static uint8_t x_bytes[32] __attribute__((aligned(4))), m_bytes[32] __attribute__((aligned(4)));
    xgcd_to_be(x_bytes, sizeof x_bytes, x, BITS);
    xgcd_to_be(m_bytes, sizeof m_bytes, prime, BITS);
    TIME(xgcd_invert_be(device, (uint8_t *)inverse, x_bytes, m_bytes, BITS, &report));
}

int main(void)
{
    /* A product would carry on, in software. Here the hardware is the point. */
    const xgcd_status status = accelerator_init();
    if (status != XGCD_OK) {
        print(xgcd_status_text(status));
        return 1;
    }

    invert(&polled_device);
    invert(&interrupting_device);
    invert(NULL);
    invert_p25519(&polled_device);
    invert_p25519(NULL);
    invert_prepared(&polled_device);
    invert_prepared(&interrupting_device);
    invert_be(&polled_device);
    return 0;
}
