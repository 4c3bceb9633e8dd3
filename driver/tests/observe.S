/* observe(function, registers, stack_top, afterwards), for residue.c.
 *
 * On the stack that ends at `stack_top`, it loads the registers from `registers`, calls `function`,
 * and at once stores them there again, with the return value first. Then it zeroes that one, and
 * calls `afterwards`. Only the few registers that it keeps its own pointers in are left out.
 */
#include "observe.h"

#define FROM_0_TO_15 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
#define FROM_16_TO_31 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31

    .text
    .globl observe
    .type observe, %function
    .p2align 2

#if defined(__x86_64__)

#define GENERAL rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11, r14, r15
/* The x87, SSE, AVX and AVX-512 state, as far as the processor has it. */
#define XSAVE_PARTS 0xe7
#define XSAVE_AREA 128

observe:
    .irp register, rbx, rbp, r12, r13, r14, r15
        push %\register
    .endr
    mov %rsp, %rbp
    lea -AFTERWARDS_BYTES(%rdx), %rsp
    mov %rdi, %r12
    mov %rsi, %rbx
    mov %rcx, %r13
    mov $XSAVE_PARTS, %eax
    xor %edx, %edx
    stmxcsr XSAVE_AREA + 24(%rbx)
    xrstor XSAVE_AREA(%rbx)
    .irp register, GENERAL
        mov (%rbx), %\register
    .endr
    call *%r12
    .set slot, 0
    .irp register, GENERAL
        mov %\register, slot(%rbx)
        .set slot, slot + 8
    .endr
    pushf
    pop slot(%rbx)
    mov $XSAVE_PARTS, %eax
    xor %edx, %edx
    xsave XSAVE_AREA(%rbx)
    mov 16(%rbx), %rdx
    add $(AFTERWARDS_BYTES), %rsp
    call *%r13
    mov %rbp, %rsp
    .irp register, r15, r14, r13, r12, rbp, rbx
        pop %\register
    .endr
    ret

#elif defined(__aarch64__)

.macro each_register operation
    .irp n, FROM_0_TO_15, 16, 17, 18, 23, 24, 25, 26, 27, 28, 29
        \operation x\n, [x19, #8 * \n]
    .endr
    add x23, x19, #256
    .irp n, FROM_0_TO_15, FROM_16_TO_31
#ifdef __ARM_FEATURE_SVE
        \operation z\n, [x23, #\n, mul vl]
#else
        \operation q\n, [x23, #16 * \n]
#endif
    .endr
#ifdef __ARM_FEATURE_SVE
    .irp n, FROM_0_TO_15
        \operation p\n, [x19, #240 + \n, mul vl]
    .endr
#endif
.endm

.macro each_preserved operation
    .irp n, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30
        \operation x\n, [sp, #8 * (\n - 11)]
    .endr
    .irp n, 8, 9, 10, 11, 12, 13, 14, 15
        \operation d\n, [sp, #8 * (\n - 8)]
    .endr
.endm

observe:
    sub sp, sp, #160
    each_preserved str
    mov x20, sp
    mov sp, x2
    mov x21, x0
    mov x19, x1
    mov x22, x3
    each_register ldr
    blr x21
    each_register str
    mrs x0, nzcv
    str x0, [x19, #8 * 30]
    mov x0, xzr
    blr x22
    mov sp, x20
    each_preserved ldr
    add sp, sp, #160
    ret

#elif defined(__arm__)

    .arch armv7-a
    .fpu neon
    .arm

.macro each_register general, vector
    \general r4, {r0-r3, r8-r12}
    add r8, r4, #64
    \vector r8!, {d0-d15}
    \vector r8, {d16-d31}
.endm

observe:
    push {r4-r12, lr}
    vpush {d8-d15}
    mov r5, sp
    mov sp, r2
    mov r6, r0
    mov r4, r1
    mov r7, r3
    each_register ldm, vldm
    blx r6
    each_register stm, vstm
    mrs r0, apsr
    str r0, [r4, #60]
    mov r0, #0
    blx r7
    mov sp, r5
    vpop {d8-d15}
    pop {r4-r12, pc}

#elif defined(__riscv)

#if __riscv_xlen == 64
#define LOAD ld
#define STORE sd
#else
#define LOAD lw
#define STORE sw
#endif
#define S4_TO_S11 s4, s5, s6, s7, s8, s9, s10, s11

.macro each_register general, float, vector
    .set slot, 0
    .irp register, a0, a1, a2, a3, a4, a5, a6, a7, t0, t1, t2, t3, t4, t5, t6, S4_TO_S11
        \general \register, slot(s0)
        .set slot, slot + 8
    .endr
#if __riscv_flen == 64
    .irp n, FROM_0_TO_15, FROM_16_TO_31
        \float f\n, 256 + 8 * \n(s0)
    .endr
#endif
#ifdef __riscv_vector
    .irp n, 0, 8, 16, 24
        addi s4, s0, 512 + 32 * \n
        \vector v\n, (s4)
    .endr
#endif
.endm

/* residue.c keeps nothing in a floating-point register. */
.macro each_preserved operation
    .set slot, 0
    .irp register, ra, s0, s1, s2, s3, S4_TO_S11
        \operation \register, slot(sp)
        .set slot, slot + 8
    .endr
.endm

observe:
    addi sp, sp, -112
    each_preserved STORE
    mv s1, sp
    mv sp, a2
    mv s2, a0
    mv s0, a1
    mv s3, a3
    each_register LOAD, fld, vl8r.v
    jalr s2
    each_register STORE, fsd, vs8r.v
    li a0, 0
    jalr s3
    mv sp, s1
    each_preserved LOAD
    addi sp, sp, 112
    ret

#endif

    .section .note.GNU-stack, "", %progbits
