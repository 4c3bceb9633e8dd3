/* PicoRV32 starts at address 0, and enters an interrupt at 0x10. */
#include "scratch_registers.inc"

    .section .vectors, "ax"
    .option norelax
    .globl reset
reset:
    la sp, stack_top
    jal main
    j board_stop

    .org 0x10
interrupt:
    addi sp, sp, -64
    each_scratch_register sw
    .insn r CUSTOM_0, 0, 0, a0, x1, x0 /* getq a0, q1: the lines that are pending */
    jal board_interrupt
    each_scratch_register lw
    addi sp, sp, 64
    .insn r CUSTOM_0, 0, 2, x0, x0, x0 /* retirq */
