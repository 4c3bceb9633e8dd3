/* The port's two callbacks, each as one SPI transfer. No branch depends on a register's word. */

#include "xgcd_spi.h"

#define FRAME_BYTES 7
#define WRITE 0x4000u
#define ALL_STROBES 0x0Fu
#define STATUS_OK 0xA1u
#define STATUS_AGAIN 0xA3u

/* The longest erasing is 515 cycles of the core's clock, and a transfer takes at least 448. */
#define MOST_TRIES 3

/* Returns the word that came back. */
static uint32_t transfer(xgcd_spi *spi, uint32_t header, uint32_t word)
{
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        uint8_t bytes[FRAME_BYTES] = {
            (uint8_t)(header >> 8), (uint8_t)header,
            (uint8_t)(word >> 24), (uint8_t)(word >> 16), (uint8_t)(word >> 8), (uint8_t)word,
            ALL_STROBES,
        };
        if (spi->exchange(spi->context, bytes, FRAME_BYTES) || bytes[0] || bytes[1])
            break;
        if (bytes[6] == STATUS_OK)
            return (uint32_t)bytes[2] << 24 | (uint32_t)bytes[3] << 16 | (uint32_t)bytes[4] << 8 |
                   bytes[5];
        if (bytes[6] != STATUS_AGAIN)
            break;
    }
    spi->failed = 1;
    return UINT32_MAX;
}

static uint32_t read_word(void *context, uint32_t offset)
{
    xgcd_spi *spi = context;
    return spi->failed ? UINT32_MAX : transfer(spi, offset, 0);
}

static void write_word(void *context, uint32_t offset, uint32_t value)
{
    (void)transfer(context, WRITE | offset, value);
}

void xgcd_spi_port(xgcd_port *port, xgcd_spi *spi)
{
    *port = (xgcd_port){.read = read_word, .write = write_word, .context = spi};
}
