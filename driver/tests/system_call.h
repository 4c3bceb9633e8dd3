/* Linux's system calls on Arm and RISC-V, for the test programs that have no C library. */
#ifndef SYSTEM_CALL_H
#define SYSTEM_CALL_H

#ifdef __arm__
enum { READ = 3, WRITE = 4, EXIT = 1, MPROTECT = 125, RT_SIGACTION = 174 };
#else
enum { READ = 63, WRITE = 64, EXIT = 93, MPROTECT = 226, RT_SIGACTION = 134 };
#endif

#if defined(__aarch64__)
#define ARGUMENTS(each) each(a0, "x0") each(a1, "x1") each(a2, "x2") each(a3, "x3")
#define SYSTEM_CALL "mov x8, %1\n svc 0"
#define CLOBBER "x8"
#elif defined(__arm__) /* r7 may be the frame pointer. */
#define ARGUMENTS(each) each(a0, "r0") each(a1, "r1") each(a2, "r2") each(a3, "r3")
#define SYSTEM_CALL "push {r7}\n mov r7, %1\n svc 0\n pop {r7}"
#define CLOBBER "cc"
#else
#define ARGUMENTS(each) each(a0, "a0") each(a1, "a1") each(a2, "a2") each(a3, "a3")
#define SYSTEM_CALL "mv a7, %1\n ecall"
#define CLOBBER "a7"
#endif

#define DECLARE(variable, name) register long variable __asm__(name);

static inline long system_call(long number, long first, long second, long third, long fourth)
{
    ARGUMENTS(DECLARE)
    a0 = first, a1 = second, a2 = third, a3 = fourth;
    __asm__ volatile(SYSTEM_CALL
                     : "+r"(a0)
                     : "r"(number), "r"(a1), "r"(a2), "r"(a3)
                     : CLOBBER, "memory");
    return a0;
}

#endif
