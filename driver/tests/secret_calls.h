/* Each constant-time function behind one signature, for the programs that look for leaks. */
#ifndef SECRET_CALLS_H
#define SECRET_CALLS_H

#include "xgcd.h"

typedef struct operands {
    const xgcd_device *device;
    size_t bits;
    uint32_t *out; /* Mostly `room`. */
    /* The secrets are all from here up to `room`. */
    uint32_t x[XGCD_WORDS(XGCD_MAX_BITS)], m[XGCD_WORDS(XGCD_MAX_BITS)];
    uint32_t dividend[XGCD_WORDS(XGCD_MAX_BITS)];
    uint8_t x_bytes[XGCD_BYTES(XGCD_MAX_BITS)];
    uint8_t m_be[XGCD_BYTES(XGCD_MAX_BITS)], m_le[XGCD_BYTES(XGCD_MAX_BITS)];
    uint32_t room[XGCD_WORDS(XGCD_MAX_BITS)];
    xgcd_report report;
    xgcd_modulus modulus, other_modulus;
    xgcd_job job, other_job;
} operands;

typedef xgcd_status secret_step(operands *);

typedef struct secret_call {
    const char *name; /* The function's, and then any words that tell its cases apart. */
    /* Only `run` is under test. The others may be NULL. The first makes the object that it needs,
     * and the last uses the one that it has made, so that the report shows the device's part. */
    secret_step *before, *run, *after;
    int public_parity; /* Whether m is a modulus. */
    int uses_device;
} secret_call;

/* It ends with a NULL name. */
extern const secret_call secret_calls[];

/* Fills in the byte strings from x and m, and a dividend that is below m. */
void derive_operands(operands *o);

#endif
