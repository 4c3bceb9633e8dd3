/* Plain memory that passes for a mapped core with CALLS and SCALE, and so takes the library the
 * quick way. Its words already hold the end of a call. Any job through the windows fails. */
#ifndef PRESET_DEVICE_H
#define PRESET_DEVICE_H

#include "xgcd.h"

typedef enum preset_kind {
    PRESET_DONE,     /* The first poll finds the job done. */
    PRESET_LATE,     /* Only the second does, and it keeps no modulus. */
    PRESET_WAITING,  /* The port's `wait` ends the job. */
    PRESET_CLEARING, /* The receipt shows CLEARING, which only ends as preset_out says. */
    PRESET_UNSEALED, /* The call fails after all its transfers. */
    PRESET_STUCK,    /* It fails before the result. */
    PRESET_CHECKING, /* From here on, they have SELF_CHECK. This one is sound. */
    PRESET_SPOILT,   /* This one is as PRESET_UNSEALED. */
    PRESET_KINDS
} preset_kind;

/* A fresh device, each word of whose result is `result`. That and the verdict may be secrets. */
const xgcd_device *preset_open(preset_kind kind, uint32_t result, uint32_t verdict);

/* Where the device that was last opened wants an output of n words, which is mostly `usual`.
 *
 * On PRESET_CLEARING and PRESET_CHECKING, STATUS must show a wipe after the receipt, while the
 * library writes only its output. So they give zeros, and want them to end on STATUS. A call that
 * takes its result to a place of its own finds that the wipe has failed. */
uint32_t *preset_out(uint32_t *usual, size_t n);

#endif
