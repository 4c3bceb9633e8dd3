/* Peripherals that answer with the secrets that they were given, mixed a little. Unlike
 * mock_device.c they compute nothing, so their callbacks are as small as a real port's. */
#ifndef ECHO_DEVICE_H
#define ECHO_DEVICE_H

#include "xgcd_poly.h"

typedef enum echo_kind {
    ECHO_ABSENT,
    ECHO_WORKING,
    ECHO_FAILING,  /* Its last wipe fails, so software runs after all the transfers. */
    ECHO_CALLING,  /* From here on, they are GCD cores. This one has CALLS, KEEPING and SCALE. */
    ECHO_UNSEALED, /* The same, but its calls get no receipt. */
    ECHO_CHECKING, /* ECHO_CALLING with SELF_CHECK. */
    ECHO_KINDS
} echo_kind;

/* A fresh polynomial inverter for `ring`, or a GCD core if that is NULL. It finds no inverse if
 * the last word of the operand that it is given is zero. */
const xgcd_device *echo_open(echo_kind kind, const xgcd_ring *ring);

#endif
