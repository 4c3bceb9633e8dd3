/* What soc.v and its CPU offer. This folder is what another board replaces. */
#ifndef BOARD_H
#define BOARD_H

#include <stdint.h>

#define BOARD_CONSOLE ((volatile uint32_t *)0x10000000)
#define BOARD_STOP ((volatile uint32_t *)0x10000004)
#define BOARD_XGCD ((volatile uint32_t *)0x20000000)

/* The interrupt lines. */
#define LINE_TIMER (UINT32_C(1) << 0)
#define LINE_XGCD (UINT32_C(1) << 3)

/* start.S calls these: the first with main's result, the second with the pending lines. */
void board_stop(int status);
void board_interrupt(uint32_t lines);

static inline uint32_t cpu_cycles(void)
{
    uint32_t cycles;
    __asm__ volatile("rdcycle %0" : "=r"(cycles) : : "memory");
    return cycles;
}

/* PicoRV32 has its own instructions for interrupts: maskirq, waitirq and timer, in this order. */

/* Lets only these lines interrupt. At first none may. */
static inline void cpu_allow(uint32_t lines)
{
    __asm__ volatile(".insn r CUSTOM_0, 0, 3, x0, %0, x0" : : "r"(~lines) : "memory");
}

/* Sleeps until a line is pending, whether or not it may interrupt. */
static inline void cpu_sleep(void)
{
    __asm__ volatile(".insn r CUSTOM_0, 0, 4, x0, x0, x0" : : : "memory");
}

/* Raises LINE_TIMER after this many cycles, or never for 0. */
static inline void cpu_set_timer(uint32_t cycles)
{
    __asm__ volatile(".insn r CUSTOM_0, 0, 5, x0, %0, x0" : : "r"(cycles) : "memory");
}

#endif
