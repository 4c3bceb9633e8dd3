/* Counts and times the inversions that Mbed TLS asks for, with the glue or without it. */
#ifndef METER_H
#define METER_H

#include <xgcd.h>

/* Notes libxgcd's report on the inversion that is under way. */
void meter_note(const xgcd_report *report);

/* Prints a line for each inversion so far. Its path is XGCD_PATH_NONE if libxgcd had no part. */
void meter_print(void);

#endif
