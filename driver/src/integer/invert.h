/* The work of xgcd_invert, for the public functions that do more around it. */
#ifndef XGCD_INVERT_H
#define XGCD_INVERT_H

#include "operands.h"
#include "solve.h"

/* It leaves `own` cleared, and the registers and the stack for the public function to scrub. */
xgcd_status xgcd_invert_words(const xgcd_device *device, uint32_t *out, const uint32_t *x,
                              const uint32_t *m, size_t bits, xgcd_report *report, operands *own,
                              stack_use *stack, xgcd_fallback *fallback, int variable_time);

#endif
