/* The polynomial inverter's driver: what the rest of the library needs of it. */
#ifndef XGCD_POLY_DEVICE_H
#define XGCD_POLY_DEVICE_H

#include "xgcd_poly.h"

/* Inverts on `device`, which may be NULL, and then wipes it.
 *
 * `coefficients` holds ring->degree residues in [0, prime), constant term first. They are replaced
 * by those of the inverse, or by zeros if there is none. *invertible is set to all ones or to 0,
 * and is a secret. *cycles is set to the core's clock cycles.
 *
 * Any status but XGCD_OK says why the device did not do the job. The outputs then hold nothing of
 * use, but may still hold secrets. */
xgcd_status xgcd_poly_device_run(const xgcd_device *device, const xgcd_ring *ring,
                                 int16_t *coefficients, uint32_t *invertible, uint32_t *cycles);

#endif
