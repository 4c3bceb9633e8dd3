/* Transfers to and from the peripheral, by memory mapping or by callbacks. Offsets count bytes. */
#ifndef XGCD_PORT_H
#define XGCD_PORT_H

#include "../compiler.h"
#include "xgcd.h"

#define WORD_BYTES 4u

/* One plain 32-bit load or store. On Arm, a compiler may give even a volatile access a form that
 * also steps its address, or that moves a pair, and a hypervisor cannot emulate those. */
#if defined(__GNUC__) && defined(__aarch64__)
#define WORD_REGISTER "%w0"
#elif defined(__GNUC__) && defined(__arm__)
#define WORD_REGISTER "%0"
#endif

static inline uint32_t load_word(const volatile uint32_t *from)
{
#ifdef WORD_REGISTER
    uint32_t value;
    __asm__ volatile("ldr " WORD_REGISTER ", [%1]"
                     : "=" REGISTER(value)
                     : REGISTER(from)
                     : "memory");
    return value;
#else
    return *from;
#endif
}

/* cppcheck-suppress constParameterPointer ; It does not read the assembly. */
static inline void store_word(volatile uint32_t *to, uint32_t value)
{
#ifdef WORD_REGISTER
    __asm__ volatile("str " WORD_REGISTER ", [%1]" : : REGISTER(value), REGISTER(to) : "memory");
#else
    *to = value;
#endif
}

ALWAYS_INLINE volatile uint32_t *mapped_word(volatile uint32_t *base, uint32_t offset)
{
    return base + offset / WORD_BYTES;
}

/* Makes a polled port for a `base` that is not NULL. A compiler then drops the callbacks' code. */
ALWAYS_INLINE void port_map(xgcd_port *port, volatile uint32_t *base)
{
    ASSUME(base);
    port->base = base;
    port->read = NULL;
    port->write = NULL;
    port->wait = NULL;
    port->context = NULL;
}

/* Written out at each use, these two would be a tenth of a build for a boot ROM. */
#ifdef XGCD_NO_FALLBACK
#define TRANSFER static NOINLINE UNUSED
#else
#define TRANSFER static inline
#endif

TRANSFER uint32_t port_read(const xgcd_port *port, uint32_t offset)
{
    return port->base ? load_word(mapped_word(port->base, offset))
                      : port->read(port->context, offset);
}

TRANSFER void port_write(const xgcd_port *port, uint32_t offset, uint32_t value)
{
    if (port->base)
        store_word(mapped_word(port->base, offset), value);
    else
        port->write(port->context, offset, value);
}

/* Four words at a time, since on a small CPU a loop costs more than the transfers that it makes. */
static inline void copy_words(volatile uint32_t *to, const volatile uint32_t *from, size_t n)
{
    for (; n >= 4; n -= 4, to += 4, from += 4) {
        store_word(to, load_word(from));
        store_word(to + 1, load_word(from + 1));
        store_word(to + 2, load_word(from + 2));
        store_word(to + 3, load_word(from + 3));
    }
    while (n--)
        store_word(to++, load_word(from++));
}

/* Transfers of n words, at consecutive offsets. */
void xgcd_port_read_words(const xgcd_port *port, uint32_t offset, uint32_t *out, size_t n);
void xgcd_port_write_words(const xgcd_port *port, uint32_t offset, const uint32_t *words, size_t n);

#endif
