/* The registers of the xgcd peripheral. `xgcd registers` writes this file, so do not edit it.
 *
 * XGCD_REG_<register> is a byte offset. XGCD_<register>_<field> is a mask, and a field of several
 * bits also has a _SHIFT. A window holds a number with its least significant word first.
 *
 * Those names are the GCD engines'. Another kind of core has its own, such as XGCD_VDF_REG_A, for
 * each register that is not the same as theirs. XGCD_STATUS_CLEARING is the same bit in every map.
 */
#ifndef XGCD_REGS_H
#define XGCD_REGS_H

#include <stdint.h>

#define XGCD_MAP_BYTES UINT32_C(0x4000)
#define XGCD_SEAL UINT32_C(0x15)

/* ---- The map for GCD jobs ---- */

#define XGCD_IDENTITY UINT32_C(0x58474344)
#define XGCD_MAP_MAJOR UINT32_C(0x1)
#define XGCD_MAP_MINOR UINT32_C(0x1)
#define XGCD_ENGINE_PM UINT32_C(0x1)
#define XGCD_ENGINE_JUMP UINT32_C(0x2)
#define XGCD_ENGINE_SICT UINT32_C(0x3)
#define XGCD_ENGINE_LIMB UINT32_C(0x6)

/* 0x58474344, which spells XGCD (read) */
#define XGCD_REG_ID UINT32_C(0x0)

/* The version of this map (read) */
#define XGCD_REG_VERSION UINT32_C(0x4)
/* 1. It rises when registers or fields are added. */
#define XGCD_VERSION_MINOR UINT32_C(0xFFFF)
#define XGCD_VERSION_MINOR_SHIFT 0
/* 1. A driver must refuse any other. */
#define XGCD_VERSION_MAJOR UINT32_C(0xFFFF0000)
#define XGCD_VERSION_MAJOR_SHIFT 16

/* What the core was built with (read) */
#define XGCD_REG_CAPABILITIES UINT32_C(0x8)
/* The operands' width n, in bits */
#define XGCD_CAPABILITIES_WIDTH UINT32_C(0xFFFF)
#define XGCD_CAPABILITIES_WIDTH_SHIFT 0
/* It can run in constant time */
#define XGCD_CAPABILITIES_CONSTANT_TIME UINT32_C(0x10000)
/* It can stop early */
#define XGCD_CAPABILITIES_VARIABLE_TIME UINT32_C(0x20000)
/* It gives the GCD and both coefficients, and takes an even B if A is odd */
#define XGCD_CAPABILITIES_BEZOUT UINT32_C(0x40000)
/* It multiplies the coefficients by SCALE */
#define XGCD_CAPABILITIES_SCALE UINT32_C(0x80000)
/* It can run a given number of iterations */
#define XGCD_CAPABILITIES_STEP_COUNT UINT32_C(0x100000)
/* It gives the loop's last values */
#define XGCD_CAPABILITIES_RAW_STATE UINT32_C(0x200000)
/* It can give an inverse in Montgomery form */
#define XGCD_CAPABILITIES_MONTGOMERY UINT32_C(0x400000)
/* It can take an inversion as a call */
#define XGCD_CAPABILITIES_CALLS UINT32_C(0x1000000)
/* It can keep a modulus from one call to the next */
#define XGCD_CAPABILITIES_KEEPING UINT32_C(0x2000000)
/* It has one modulus built in, which B reads as, and flags any other */
#define XGCD_CAPABILITIES_BUILT_IN UINT32_C(0x4000000)
/* It notices a flipped flip-flop, and has the sums */
#define XGCD_CAPABILITIES_SELF_CHECK UINT32_C(0x8000000)
/* It has the debug mode */
#define XGCD_CAPABILITIES_DEBUG UINT32_C(0x800000)
/* 1 for pm, 2 for jump, 3 for sict, 6 for limb */
#define XGCD_CAPABILITIES_ENGINE UINT32_C(0xF0000000)
#define XGCD_CAPABILITIES_ENGINE_SHIFT 28

/* No job takes more cycles than this (read) */
#define XGCD_REG_MAX_CYCLES UINT32_C(0xC)

/* How to run the next job (read, write unless busy) */
#define XGCD_REG_CONFIG UINT32_C(0x10)
/* A width that both operands fit, or 0 for n */
#define XGCD_CONFIG_OPERAND_BITS UINT32_C(0xFFFF)
#define XGCD_CONFIG_OPERAND_BITS_SHIFT 0
/* Allow an early stop. With 0, a job takes constant time or fails. */
#define XGCD_CONFIG_VARIABLE_TIME UINT32_C(0x10000)
/* Multiply the inverse by 2 to the power of the job's width */
#define XGCD_CONFIG_MONTGOMERY UINT32_C(0x20000)

/* Write 1 to act (write) */
#define XGCD_REG_COMMAND UINT32_C(0x14)
/* Start a job, and drop the last one's result, errors and interrupt */
#define XGCD_COMMAND_START UINT32_C(0x1)
/* Abort any job, and reset every register. It overrides the other bits. */
#define XGCD_COMMAND_WIPE UINT32_C(0x2)
/* Clear STATUS.INTERRUPT */
#define XGCD_COMMAND_ACKNOWLEDGE UINT32_C(0x4)
/* Go on after a pause */
#define XGCD_COMMAND_RESUME UINT32_C(0x8)

/* The job's progress (read) */
#define XGCD_REG_STATUS UINT32_C(0x18)
/* A job has started and has not ended */
#define XGCD_STATUS_BUSY UINT32_C(0x1)
/* A job has ended, well or not */
#define XGCD_STATUS_DONE UINT32_C(0x2)
/* The debug mode has stopped the job, which is still busy */
#define XGCD_STATUS_PAUSED UINT32_C(0x4)
/* A job has ended or paused since the last acknowledgement */
#define XGCD_STATUS_INTERRUPT UINT32_C(0x8)
/* The core is overwriting its RAM, after a reset or a wipe */
#define XGCD_STATUS_CLEARING UINT32_C(0x20)

/* What went wrong since the last start (read) */
#define XGCD_REG_ERROR UINT32_C(0x1C)
/* The GCD is above 1. A core with BEZOUT still gives GCD, X and Y. */
#define XGCD_ERROR_NO_INVERSE UINT32_C(0x1)
/* The parities are wrong, an operand, width or scale is too large, or a core with BUILT_IN got another modulus or width */
#define XGCD_ERROR_BAD_OPERANDS UINT32_C(0x2)
/* The loop ran out of iterations */
#define XGCD_ERROR_NOT_CONVERGED UINT32_C(0x4)
/* CONFIG asks for what the core lacks, so no job ran */
#define XGCD_ERROR_UNSUPPORTED UINT32_C(0x8)
/* A write or a start came while busy. The job is unharmed. */
#define XGCD_ERROR_IGNORED_WRITE UINT32_C(0x10)
/* A flip-flop flipped, so the core wiped itself. It runs no job until COMMAND.WIPE. */
#define XGCD_ERROR_FAULT UINT32_C(0x20)

/* The job's cycles, from request to result (read) */
#define XGCD_REG_CYCLES UINT32_C(0x20)

/* The loop's iterations (read) */
#define XGCD_REG_ITERATIONS UINT32_C(0x24)

/* The interrupt's mask (read, write) */
#define XGCD_REG_INTERRUPT UINT32_C(0x28)
/* Let STATUS.INTERRUPT raise irq */
#define XGCD_INTERRUPT_ENABLE UINT32_C(0x1)

/* The job's own count (read, write unless busy; needs STEP_COUNT) */
#define XGCD_REG_STEP_COUNT UINT32_C(0x2C)
/* Run exactly this many, or 0 for the usual count */
#define XGCD_STEP_COUNT_ITERATIONS UINT32_C(0xFFFF)
#define XGCD_STEP_COUNT_ITERATIONS_SHIFT 0

/* Pause at this CYCLES, or 0 for never (read, write unless running; needs DEBUG) */
#define XGCD_REG_DEBUG_STOP UINT32_C(0x30)

/* Which of the loop's numbers to show (read, write unless running; needs DEBUG) */
#define XGCD_REG_DEBUG_SELECT UINT32_C(0x34)
/* Its place in the list that heads the Verilog */
#define XGCD_DEBUG_SELECT_NUMBER UINT32_C(0xF)
#define XGCD_DEBUG_SELECT_NUMBER_SHIFT 0

/* More about that number (read; needs DEBUG) */
#define XGCD_REG_DEBUG_FORMAT UINT32_C(0x38)
/* Its width, or 0 if the core has no such number */
#define XGCD_DEBUG_FORMAT_BITS UINT32_C(0xFFFF)
#define XGCD_DEBUG_FORMAT_BITS_SHIFT 0
/* A carry into its lowest place */
#define XGCD_DEBUG_FORMAT_PENDING UINT32_C(0x10000)

/* Opens a call, after a wipe (write when ready; needs CALLS) */
#define XGCD_REG_CALL UINT32_C(0x40)
/* The numbers' width, from 1 to n. It sets how many words each has. */
#define XGCD_CALL_OPERAND_BITS UINT32_C(0xFFFF)
#define XGCD_CALL_OPERAND_BITS_SHIFT 0
/* Allow an early stop. With 0, a job takes constant time or fails. */
#define XGCD_CALL_VARIABLE_TIME UINT32_C(0x10000)
/* Multiply the inverse by 2 to the power of the job's width */
#define XGCD_CALL_MONTGOMERY UINT32_C(0x20000)
/* A number's highest word comes first, and each has its bytes reversed */
#define XGCD_CALL_BIG_ENDIAN UINT32_C(0x1000000)
/* A scale follows the modulus. It needs SCALE. */
#define XGCD_CALL_SCALED UINT32_C(0x2000000)
/* The modulus and the scale stay for more calls. It needs KEEPING. */
#define XGCD_CALL_KEEP UINT32_C(0x4000000)
/* The modulus is the built-in one, and is not sent. It needs BUILT_IN. */
#define XGCD_CALL_BUILT_IN UINT32_C(0x8000000)

/* A call's next word. The last starts the job. (write when ready; needs CALLS) */
#define XGCD_REG_OPERAND UINT32_C(0x44)

/* Software's name for the kept modulus (read, write unless busy; needs KEEPING) */
#define XGCD_REG_OWNER UINT32_C(0x48)

/* Stored before the modulus. A different one after it closes the call. (write when ready; needs KEEPING) */
#define XGCD_REG_FINGERPRINT UINT32_C(0x4C)

/* A sum of the writes since the wipe (read; needs SELF_CHECK) */
#define XGCD_REG_WRITE_SUM UINT32_C(0x50)

/* The job in one word (read; needs SELF_CHECK) */
#define XGCD_REG_SUMMARY UINT32_C(0x54)
/* ERROR.NO_INVERSE and ERROR.BAD_OPERANDS again */
#define XGCD_SUMMARY_VERDICT UINT32_C(0x3)
#define XGCD_SUMMARY_VERDICT_SHIFT 0
/* The core has run a job to its end */
#define XGCD_SUMMARY_ANSWERED UINT32_C(0x4)
/* The writes that WRITE_SUM has taken, modulo 16 */
#define XGCD_SUMMARY_WRITES UINT32_C(0xF0)
#define XGCD_SUMMARY_WRITES_SHIFT 4
/* CYCLES again */
#define XGCD_SUMMARY_CYCLES UINT32_C(0xFFFFFF00)
#define XGCD_SUMMARY_CYCLES_SHIFT 8

/* A sum of the words of X (read; needs SELF_CHECK) */
#define XGCD_REG_X_SUM UINT32_C(0x58)

/* That of GCD, or 0 without BEZOUT (read; needs SELF_CHECK) */
#define XGCD_REG_GCD_SUM UINT32_C(0x5C)

/* Adds to the sum that a call's seal needs (write; needs SELF_CHECK) */
#define XGCD_REG_CALL_SUM UINT32_C(0x60)

/* The inverse's next word, or 0 if there is none (read, which consumes; needs CALLS) */
#define XGCD_REG_RESULT UINT32_C(0x80)

/* Ends a call, and clears its numbers (read, which consumes; needs CALLS) */
#define XGCD_REG_RECEIPT UINT32_C(0xC0)
/* 0 for an inverse, 1 for none, and 2 for bad operands */
#define XGCD_RECEIPT_VERDICT UINT32_C(0x3)
#define XGCD_RECEIPT_VERDICT_SHIFT 0
/* The core has RAM, which is clear only once STATUS.CLEARING is 0 */
#define XGCD_RECEIPT_CLEARING UINT32_C(0x4)
/* 21 if the call was sound. If not, the whole word is 0. */
#define XGCD_RECEIPT_SEAL UINT32_C(0xF8)
#define XGCD_RECEIPT_SEAL_SHIFT 3
/* The job's CYCLES */
#define XGCD_RECEIPT_CYCLES UINT32_C(0xFFFFFF00)
#define XGCD_RECEIPT_CYCLES_SHIFT 8

/* The first operand: the number to invert (read, write unless busy) */
#define XGCD_REG_A UINT32_C(0x400)

/* The second operand: the modulus (read, write unless busy) */
#define XGCD_REG_B UINT32_C(0x800)

/* At most B. It resets to 1. (read, write unless busy; needs SCALE) */
#define XGCD_REG_SCALE UINT32_C(0xC00)

/* The coefficient of A: the inverse (read) */
#define XGCD_REG_X UINT32_C(0x1000)

/* The coefficient of B, in n + 1 signed bits (read; needs BEZOUT) */
#define XGCD_REG_Y UINT32_C(0x1400)

/* The GCD (read; needs BEZOUT) */
#define XGCD_REG_GCD UINT32_C(0x1800)

/* The last f, in n + 1 signed bits (read; needs RAW_STATE) */
#define XGCD_REG_RAW_F UINT32_C(0x2000)

/* The last g, in n + 1 signed bits (read; needs RAW_STATE) */
#define XGCD_REG_RAW_G UINT32_C(0x2400)

/* The last d, in n + 2 signed bits (read; needs RAW_STATE) */
#define XGCD_REG_RAW_D UINT32_C(0x2800)

/* The last e, in n + 2 signed bits (read; needs RAW_STATE) */
#define XGCD_REG_RAW_E UINT32_C(0x2C00)

/* The selected number's sum word (read; needs DEBUG) */
#define XGCD_REG_DEBUG_SUM UINT32_C(0x3000)

/* The selected number's carry word (read; needs DEBUG) */
#define XGCD_REG_DEBUG_CARRY UINT32_C(0x3400)

/* ---- The map for VDF jobs ---- */

#define XGCD_VDF_IDENTITY UINT32_C(0x58564446)
#define XGCD_VDF_MAP_MAJOR UINT32_C(0x1)
#define XGCD_VDF_MAP_MINOR UINT32_C(0x0)
#define XGCD_ENGINE_VDF UINT32_C(0x4)

/* 0x58564446, which spells XVDF (read) */
#define XGCD_VDF_REG_ID UINT32_C(0x0)

/* The version of this map (read) */
#define XGCD_VDF_REG_VERSION UINT32_C(0x4)
/* 0. It rises when registers or fields are added. */
#define XGCD_VDF_VERSION_MINOR UINT32_C(0xFFFF)
#define XGCD_VDF_VERSION_MINOR_SHIFT 0
/* 1. A driver must refuse any other. */
#define XGCD_VDF_VERSION_MAJOR UINT32_C(0xFFFF0000)
#define XGCD_VDF_VERSION_MAJOR_SHIFT 16

/* What the core was built with (read) */
#define XGCD_VDF_REG_CAPABILITIES UINT32_C(0x8)
/* The discriminant's width n, in bits */
#define XGCD_VDF_CAPABILITIES_WIDTH UINT32_C(0xFFFF)
#define XGCD_VDF_CAPABILITIES_WIDTH_SHIFT 0
/* It has the debug mode */
#define XGCD_VDF_CAPABILITIES_DEBUG UINT32_C(0x800000)
/* 4 for vdf */
#define XGCD_VDF_CAPABILITIES_ENGINE UINT32_C(0xF0000000)
#define XGCD_VDF_CAPABILITIES_ENGINE_SHIFT 28

/* PROGRESS rises, or the job ends, within this many cycles (read) */
#define XGCD_VDF_REG_MAX_CYCLES UINT32_C(0xC)

/* What went wrong since the last start (read) */
#define XGCD_VDF_REG_ERROR UINT32_C(0x1C)
/* After PROGRESS squarings, a and b have a common factor */
#define XGCD_VDF_ERROR_NO_INVERSE UINT32_C(0x1)
/* D is not 1 modulo 4, a and b make no form of D, or a number is too large */
#define XGCD_VDF_ERROR_BAD_OPERANDS UINT32_C(0x2)
/* A loop ran out of iterations */
#define XGCD_VDF_ERROR_NOT_CONVERGED UINT32_C(0x4)
/* Always 0 */
#define XGCD_VDF_ERROR_UNSUPPORTED UINT32_C(0x8)
/* A write or a start came while busy. The job is unharmed. */
#define XGCD_VDF_ERROR_IGNORED_WRITE UINT32_C(0x10)

/* T: how many times to square the form (read, write unless busy; 2 words) */
#define XGCD_VDF_REG_SQUARINGS UINT32_C(0x40)

/* The squarings done so far (read; 2 words) */
#define XGCD_VDF_REG_PROGRESS UINT32_C(0x48)

/* The job's cycles so far (read; 2 words) */
#define XGCD_VDF_REG_CYCLES UINT32_C(0x50)

/* The form's a, in h bits: half of n, rounded up (read, write unless busy) */
#define XGCD_VDF_REG_A UINT32_C(0x400)

/* The form's b, in h + 1 signed bits (read, write unless busy) */
#define XGCD_VDF_REG_B UINT32_C(0x800)

/* The magnitude of the negative D, in n bits (read, write unless busy) */
#define XGCD_VDF_REG_DISCRIMINANT UINT32_C(0xC00)

/* The reduced result's a, in h bits (read) */
#define XGCD_VDF_REG_RESULT_A UINT32_C(0x1000)

/* Its b, in h + 1 signed bits (read) */
#define XGCD_VDF_REG_RESULT_B UINT32_C(0x1400)

/* Its c, in n bits (read) */
#define XGCD_VDF_REG_RESULT_C UINT32_C(0x1800)

/* ---- The map for POLY jobs ---- */

#define XGCD_POLY_IDENTITY UINT32_C(0x58504C59)
#define XGCD_POLY_MAP_MAJOR UINT32_C(0x1)
#define XGCD_POLY_MAP_MINOR UINT32_C(0x0)
#define XGCD_ENGINE_POLY UINT32_C(0x5)

/* 0x58504C59, which spells XPLY (read) */
#define XGCD_POLY_REG_ID UINT32_C(0x0)

/* The version of this map (read) */
#define XGCD_POLY_REG_VERSION UINT32_C(0x4)
/* 0. It rises when registers or fields are added. */
#define XGCD_POLY_VERSION_MINOR UINT32_C(0xFFFF)
#define XGCD_POLY_VERSION_MINOR_SHIFT 0
/* 1. A driver must refuse any other. */
#define XGCD_POLY_VERSION_MAJOR UINT32_C(0xFFFF0000)
#define XGCD_POLY_VERSION_MAJOR_SHIFT 16

/* What the core was built with (read) */
#define XGCD_POLY_REG_CAPABILITIES UINT32_C(0x8)
/* The modulus's degree p */
#define XGCD_POLY_CAPABILITIES_DEGREE UINT32_C(0xFFFF)
#define XGCD_POLY_CAPABILITIES_DEGREE_SHIFT 0
/* It has the debug mode */
#define XGCD_POLY_CAPABILITIES_DEBUG UINT32_C(0x800000)
/* 5 for poly */
#define XGCD_POLY_CAPABILITIES_ENGINE UINT32_C(0xF0000000)
#define XGCD_POLY_CAPABILITIES_ENGINE_SHIFT 28

/* Every job takes this many cycles (read) */
#define XGCD_POLY_REG_MAX_CYCLES UINT32_C(0xC)

/* The job's progress (read) */
#define XGCD_POLY_REG_STATUS UINT32_C(0x18)
/* A job has started and has not ended */
#define XGCD_POLY_STATUS_BUSY UINT32_C(0x1)
/* A job has ended, well or not */
#define XGCD_POLY_STATUS_DONE UINT32_C(0x2)
/* The debug mode has stopped the job, which is still busy */
#define XGCD_POLY_STATUS_PAUSED UINT32_C(0x4)
/* A job has ended or paused since the last acknowledgement */
#define XGCD_POLY_STATUS_INTERRUPT UINT32_C(0x8)
/* The job has started, and takes the rest of its p coefficients */
#define XGCD_POLY_STATUS_READY UINT32_C(0x10)
/* The core is overwriting its rows, after a reset, a wipe or a start */
#define XGCD_POLY_STATUS_CLEARING UINT32_C(0x20)

/* What went wrong since the last start (read) */
#define XGCD_POLY_REG_ERROR UINT32_C(0x1C)
/* The operand is 0, or has a factor in common with the modulus */
#define XGCD_POLY_ERROR_NO_INVERSE UINT32_C(0x1)
/* A word for OPERAND was q or more, or lacked some of its strobes */
#define XGCD_POLY_ERROR_BAD_OPERANDS UINT32_C(0x2)
/* Always 0 */
#define XGCD_POLY_ERROR_NOT_CONVERGED UINT32_C(0x4)
/* Always 0 */
#define XGCD_POLY_ERROR_UNSUPPORTED UINT32_C(0x8)
/* A word for OPERAND came without READY, or a start while the core computed */
#define XGCD_POLY_ERROR_IGNORED_WRITE UINT32_C(0x10)

/* The job's cycles, from its last coefficient to its result (read) */
#define XGCD_POLY_REG_CYCLES UINT32_C(0x20)

/* More of what the core was built with (read) */
#define XGCD_POLY_REG_RING UINT32_C(0x40)
/* The coefficients' prime q */
#define XGCD_POLY_RING_PRIME UINT32_C(0xFFFF)
#define XGCD_POLY_RING_PRIME_SHIFT 0
/* The coefficients that one clock works on */
#define XGCD_POLY_RING_LANES UINT32_C(0xFFFF0000)
#define XGCD_POLY_RING_LANES_SHIFT 16

/* The ring's monic modulus (read) */
#define XGCD_POLY_REG_MODULUS UINT32_C(0x44)
/* Its constant term, in [0, q) */
#define XGCD_POLY_MODULUS_CONSTANT UINT32_C(0x7FFF)
#define XGCD_POLY_MODULUS_CONSTANT_SHIFT 0
/* Its coefficient of x, in [0, q) */
#define XGCD_POLY_MODULUS_LINEAR UINT32_C(0x7FFF0000)
#define XGCD_POLY_MODULUS_LINEAR_SHIFT 16
/* It has a term between that and its leading x^p */
#define XGCD_POLY_MODULUS_OTHER_TERMS UINT32_C(0x80000000)

/* The next coefficient, from x^(p - 1) down, in [0, q) (write when ready) */
#define XGCD_POLY_REG_OPERAND UINT32_C(0x48)

/* The inverse's next coefficient, in that order (read, which consumes) */
#define XGCD_POLY_REG_RESULT UINT32_C(0x4C)
/* A residue in [0, q), or 0 after a flagged job */
#define XGCD_POLY_RESULT_COEFFICIENT UINT32_C(0xFFFF)
#define XGCD_POLY_RESULT_COEFFICIENT_SHIFT 0
/* It is the constant term */
#define XGCD_POLY_RESULT_LAST UINT32_C(0x40000000)
/* This read took a coefficient. If not, the whole word is 0. */
#define XGCD_POLY_RESULT_VALID UINT32_C(0x80000000)

#endif
