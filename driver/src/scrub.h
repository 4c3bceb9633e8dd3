/* Clearing the registers and the stack as a call with secrets returns. C can name neither.
 *
 * The public function never touches a secret. It holds the arrays that XGCD_MAX_BITS sizes, of
 * which a call uses and clears only a part, and hands them to an OPAQUE function that does the
 * work. Then it returns through `scrub`:
 *
 *     stack_use stack = NO_STACK_USE;
 *     return scrub(work(..., &stack), &stack);
 *
 * How far the stack has grown is measured, so it is right for any compiler's frames, and a call
 * that the device serves does not pay for the software's. Only the small frames below the last
 * measurement need an allowance, which tests/test_c_residue.py checks.
 */
#ifndef XGCD_SCRUB_H
#define XGCD_SCRUB_H

#include "compiler.h"
#include "xgcd.h"

/* The allowances for functions that only move words, and for those that compute. */
#if !defined(__OPTIMIZE__) || defined(__NO_INLINE__)
#define MOVING_BYTES 512
#define COMPUTING_BYTES 1536
#elif UINTPTR_MAX > UINT32_MAX
#define MOVING_BYTES 512
#define COMPUTING_BYTES 1024
#elif defined(__thumb__) && !defined(__thumb2__) /* With so few registers, it spills more. */
#define MOVING_BYTES 64
#define COMPUTING_BYTES 1536
#else
#define MOVING_BYTES 64
#define COMPUTING_BYTES 512
#endif

/* That for a port's callbacks, together with an interrupt handler that ends a wait. */
#ifndef XGCD_CALLBACK_BYTES
#define XGCD_CALLBACK_BYTES 256
#endif

typedef struct stack_use {
    uintptr_t floor; /* No secret lies below this address. */
} stack_use;

#define NO_STACK_USE {UINTPTR_MAX}

/* Notes that secrets may reach the caller's frame, and `allowance` bytes below it. It must not be
 * the caller's last act, since a tail call gives up that frame first. */
void xgcd_note_stack(stack_use *stack, size_t allowance);

/* Zeroes every register that a call need not preserve, and returns `status`. */
xgcd_status xgcd_scrub_registers(xgcd_status status);

/* The processors for which there is assembly. */
#if !defined(__GNUC__) || defined(_WIN32) || defined(__CYGWIN__)
#define SCRUB_IN_C
#elif defined(__x86_64__) && defined(__LP64__)
#define SCRUB_X86_64
#elif defined(__aarch64__) && defined(__LP64__)
#define SCRUB_AARCH64
#elif defined(__arm__)
#define SCRUB_ARM
#elif defined(__riscv)
#define SCRUB_RISCV
#else
#define SCRUB_IN_C
#endif

#ifdef SCRUB_IN_C

/* Zeroes the stack down to `floor`, but for the few words of its own frames that C cannot reach. */
void xgcd_scrub_stack(uintptr_t floor);

static inline xgcd_status scrub(xgcd_status status, const stack_use *stack)
{
    xgcd_scrub_stack(stack->floor);
    return status;
}

#else

/* The registers go first, so that whatever saves them from then on saves no secret. The stack is
 * cleared inline, since a function's own frame would have gaps. The stack pointer moves down over
 * the zeros and back, and the status stays in the register that returns it. */
ALWAYS_INLINE xgcd_status scrub(xgcd_status status, const stack_use *stack)
{
    status = xgcd_scrub_registers(status);
    uintptr_t floor = stack->floor;
#if defined(SCRUB_X86_64)
    __asm__ volatile("mov %%rsp, %%rcx\n and $-64, %%rdi\n sub %%rdi, %%rcx\n jbe 1f\n"
                     "mov %%rdi, %%rsp\n mov %%eax, %%edx\n xor %%eax, %%eax\n"
                     "shr $3, %%rcx\n rep stosq\n"
                     "mov %%rdi, %%rsp\n mov %%edx, %%eax\n xor %%edx, %%edx\n"
                     "1:"
                     : "+a"(status), "+D"(floor)
                     :
                     : "rcx", "rdx", "cc", "memory");
    return status;
#elif defined(SCRUB_AARCH64)
    register uintptr_t result __asm__("x0");
    result = status;
    __asm__ volatile("mov x9, sp\n"
                     "1: stp xzr, xzr, [sp, #-32]!\n stp xzr, xzr, [sp, #16]\n"
                     "cmp sp, %1\n b.hi 1b\n"
                     "mov sp, x9"
                     : "+r"(result)
                     : "r"(floor)
                     : "x9", "cc", "memory");
    return (xgcd_status)result;
#elif defined(SCRUB_ARM)
    register uintptr_t result __asm__("r0");
    register uintptr_t limit __asm__("r1");
    register uintptr_t zero __asm__("r2");
    register uintptr_t another __asm__("r3");
    result = status;
    limit = floor;
    zero = another = 0;
    __asm__ volatile("mov r12, sp\n"
                     "1: push {r2, r3}\n push {r2, r3}\n"
                     "cmp sp, r1\n bhi 1b\n"
                     "mov sp, r12"
                     : "+r"(result)
                     : "r"(limit), "r"(zero), "r"(another)
                     : "r12", "cc", "memory");
    return (xgcd_status)result;
#else
    register uintptr_t result __asm__("a0");
    result = status;
    __asm__ volatile("mv t0, sp\n"
                     "1: addi sp, sp, -32\n"
                     "sw zero, 28(sp)\n sw zero, 24(sp)\n sw zero, 20(sp)\n sw zero, 16(sp)\n"
                     "sw zero, 12(sp)\n sw zero, 8(sp)\n sw zero, 4(sp)\n sw zero, 0(sp)\n"
                     "bgtu sp, %1, 1b\n"
                     "mv sp, t0"
                     : "+r"(result)
                     : "r"(floor)
                     : "t0", "memory");
    return (xgcd_status)result;
#endif
}

#endif

#endif
