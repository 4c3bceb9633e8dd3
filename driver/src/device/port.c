/* Runs of words. The callbacks' loops are out of line, so that a mapped run saves no registers. */
#include "port.h"

static NOINLINE void read_each(const xgcd_port *port, uint32_t offset, uint32_t *out, size_t n)
{
    for (; n--; offset += WORD_BYTES)
        *out++ = port->read(port->context, offset);
}

static NOINLINE void write_each(const xgcd_port *port, uint32_t offset, const uint32_t *words,
                                size_t n)
{
    for (; n--; offset += WORD_BYTES)
        port->write(port->context, offset, *words++);
}

void xgcd_port_read_words(const xgcd_port *port, uint32_t offset, uint32_t *out, size_t n)
{
    if (port->base)
        copy_words(out, mapped_word(port->base, offset), n);
    else
        read_each(port, offset, out, n);
}

void xgcd_port_write_words(const xgcd_port *port, uint32_t offset, const uint32_t *words, size_t n)
{
    if (port->base)
        copy_words(mapped_word(port->base, offset), words, n);
    else
        write_each(port, offset, words, n);
}
