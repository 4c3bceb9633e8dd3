/* What litex_soc.py and its CPU offer. Every address and line comes from LiteX's headers. */
#ifndef BOARD_H
#define BOARD_H

#include <stdint.h>

#include <generated/csr.h>
#include <generated/mem.h>
#include <generated/soc.h>

#define BOARD_WORD(address) ((volatile uint32_t *)(address))

#define BOARD_CONSOLE BOARD_WORD(CSR_CONSOLE_BYTE_ADDR)
#define BOARD_STOP BOARD_WORD(CSR_STOP_BYTE_ADDR)
#define BOARD_XGCD BOARD_WORD(XGCD_BASE)

/* The interrupt lines. */
#define LINE_TIMER (UINT32_C(1) << TIMER0_INTERRUPT)
#define LINE_XGCD (UINT32_C(1) << XGCD_INTERRUPT)

/* start.S calls these: the first with main's result, the second with mcause. */
void board_stop(int status);
void board_trap(uint32_t cause);

/* board_trap calls this with the pending lines. */
void board_interrupt(uint32_t lines);

/* Also empties both caches, with the count stopped meanwhile. So whatever is timed starts cold,
 * and its cycles do not depend on what ran before it. */
uint32_t cpu_cycles(void);

/* VexRiscv has a CSR for the mask of lines, 0xBC0, and one for those in it that are high, 0xFC0. */

static inline uint32_t cpu_pending(void)
{
    uint32_t lines;
    __asm__ volatile("csrr %0, 0xFC0" : "=r"(lines) : : "memory");
    return lines;
}

/* Lets only these lines interrupt. At first none may. */
static inline void cpu_allow(uint32_t lines)
{
    __asm__ volatile("csrw 0xBC0, %0; csrsi mstatus, 8" : : "r"(lines) : "memory");
    /* The pipeline runs on for a few instructions, which might forbid the interrupt again. */
    while (lines && cpu_pending()) {
    }
}

/* Sleeps until a line is pending. None may interrupt until the next cpu_allow. */
static inline void cpu_sleep(void)
{
    __asm__ volatile("csrci mstatus, 8; csrw 0xBC0, %0; wfi" : : "r"(UINT32_MAX) : "memory");
}

/* Raises LINE_TIMER after this many cycles, or never for 0. */
static inline void cpu_set_timer(uint32_t cycles)
{
    *BOARD_WORD(CSR_TIMER0_EV_ENABLE_ADDR) = 0;
    if (cycles) {
        *BOARD_WORD(CSR_TIMER0_EN_ADDR) = 0;
        *BOARD_WORD(CSR_TIMER0_LOAD_ADDR) = cycles;
        *BOARD_WORD(CSR_TIMER0_EN_ADDR) = 1;
        *BOARD_WORD(CSR_TIMER0_EV_PENDING_ADDR) = 1;
        *BOARD_WORD(CSR_TIMER0_EV_ENABLE_ADDR) = 1;
    }
}

#endif
