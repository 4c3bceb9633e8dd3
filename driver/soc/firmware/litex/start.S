/* VexRiscv starts at the RAM's first word, and enters every trap where mtvec says. */
#include "scratch_registers.inc"

#define MSTATUS_MIE 0x8
#define MIE_EXTERNAL 0x800

    .section .vectors, "ax"
    .globl reset
reset:
    la sp, stack_top
    la t0, trap
    csrw mtvec, t0
    /* The mask of lines is 0 after a reset, so none can interrupt yet. */
    li t0, MIE_EXTERNAL
    csrw mie, t0
    csrsi mstatus, MSTATUS_MIE
    jal main
    j board_stop

trap:
    addi sp, sp, -64
    each_scratch_register sw
    csrr a0, mcause
    jal board_trap
    each_scratch_register lw
    addi sp, sp, 64
    mret
