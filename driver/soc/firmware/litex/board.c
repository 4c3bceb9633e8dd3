#include "board.h"

#define CAUSE_INTERRUPT (UINT32_C(1) << 31)

void board_stop(int status)
{
    for (;;)
        *BOARD_STOP = status != 0;
}

void board_trap(uint32_t cause)
{
    while (!(cause & CAUSE_INTERRUPT))
        *BOARD_WORD(CSR_TRAP_BYTE_ADDR) = 1;

    const uint32_t lines = cpu_pending();
    if (lines & LINE_TIMER)
        cpu_set_timer(0);
    board_interrupt(lines);
}

uint32_t cpu_cycles(void)
{
    static uint32_t left_out;
    uint32_t before, after;
    /* 0x500F empties the data cache and fence.i the other. The load waits for the first. */
    __asm__ volatile("rdcycle %0; .word 0x500F; lw zero, 0(%2); fence.i; nop; nop; nop; rdcycle %1"
                     : "=&r"(before), "=r"(after)
                     : "r"(&left_out)
                     : "memory");
    const uint32_t cycles = before - left_out;
    left_out += after - before;
    return cycles;
}
