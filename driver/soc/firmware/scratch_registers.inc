/* Applies `operation` to each register that a C function may change, and its slot on the stack. */
.macro each_scratch_register operation
    .set slot, 0
    .irp register, ra, t0, t1, t2, t3, t4, t5, t6, a0, a1, a2, a3, a4, a5, a6, a7
        \operation \register, slot(sp)
        .set slot, slot + 4
    .endr
.endm
