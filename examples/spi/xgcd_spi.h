/* An xgcd_port over SPI, for a peripheral that was generated with `--bus spi`. */
#ifndef XGCD_SPI_H
#define XGCD_SPI_H

#include <xgcd.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct xgcd_spi {
    /* Lowers the select, exchanges `count` bytes in place, and raises the select again. It uses
     * mode 0, with the most significant bit first. It returns 0, or anything else if it failed. */
    int (*exchange)(void *context, uint8_t *bytes, size_t count);
    void *context;
    /* Set when a transfer fails. Every read then gives all ones, so the library takes the device
     * for absent and computes in software. Writes still go out, so that its wipe may get through.
     * To try the device again, clear this between two calls. */
    int failed;
} xgcd_spi;

/* Fills in all of `port`. `spi` must last as long as any device that is probed through it. */
void xgcd_spi_port(xgcd_port *port, xgcd_spi *spi);

#ifdef __cplusplus
}
#endif

#endif
