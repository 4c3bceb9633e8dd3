/* A peripheral in software, which is just enough to take the library down its device path. */
#ifndef MOCK_DEVICE_H
#define MOCK_DEVICE_H

#include "xgcd.h"

typedef enum mock_kind {
    MOCK_ABSENT,
    MOCK_INVERTER, /* Inverse only, and always in constant time. */
    MOCK_BEZOUT,   /* Gives the GCD too, in constant or variable time. */
    MOCK_STUCK,    /* Like the last, but it never finishes. */
    MOCK_SCALING,  /* MOCK_BEZOUT with SCALE. */
    MOCK_CALLING,  /* MOCK_INVERTER with CALLS, and with RAM that takes a while to clear. */
    MOCK_KEEPING,  /* MOCK_SCALING with CALLS and KEEPING. */
    MOCK_UNSEALED, /* Like the last, but each call gives a wrong result and no receipt. */
    MOCK_CHECKING, /* MOCK_KEEPING with SELF_CHECK. */
    MOCK_KINDS
} mock_kind;

#define MOCK_CYCLES 77u
#define MOCK_WORDS XGCD_WORDS(XGCD_MAX_BITS)

/* What a call takes next. */
typedef enum mock_phase {
    MOCK_FRESH,
    MOCK_MODULUS,
    MOCK_SCALE,
    MOCK_NUMBER,
    MOCK_RESULT,
    MOCK_RECEIPT,
    MOCK_CLOSED
} mock_phase;

typedef struct mock_secrets {
    uint32_t a[MOCK_WORDS], b[MOCK_WORDS], scale[MOCK_WORDS], x[MOCK_WORDS], gcd[MOCK_WORDS];
    uint32_t verdict; /* An xgcd_status. Of ERROR, only NO_INVERSE is a secret. */
    uint32_t fingerprint, write_sum, balance;
} mock_secrets;

typedef struct mock_device {
    mock_kind kind;
    uint32_t config, status, owner; /* `config` has the options of a call too. */
    unsigned polls_to_go;           /* Until BUSY or CLEARING ends. */
    mock_phase phase;
    size_t place;
    uint32_t writes; /* Those in WRITE_SUM. */
    mock_secrets secrets;
    /* `calls` and `scaled_jobs` are among `jobs`. Only a job through the windows is `flagged`. */
    unsigned jobs, calls, scaled_jobs, variable_time_jobs, flagged_jobs;
    unsigned moduli; /* Those that came as part of a call. */
    int has_scale;   /* One has been written since the last wipe. */
    /* If set, it is called with 0 before the device looks at secrets, and with 1 afterwards. */
    void (*mark)(void *memory, size_t length, int secret);
    xgcd_device device;
} mock_device;

/* The CAPABILITIES of a kind that is not absent. */
uint32_t mock_capabilities(mock_kind kind);

/* Sets up `mock` and probes it. Returns what to pass to the library, which is NULL if absent.
 * The program aborts if the library makes an access of a call out of turn. */
const xgcd_device *mock_open(mock_device *mock, mock_kind kind);

#endif
