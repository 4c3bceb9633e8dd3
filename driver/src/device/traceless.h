/* Moving secrets between memory and a mapped device, so that nothing is left to scrub.
 *
 * On a small CPU, clearing every register and the stack takes longer than the core's job. Here each
 * secret passes through one register, which the same piece of assembly zeroes. So the compiler
 * never has one to copy or to spill. TRACELESS is defined for the processors that have this.
 */
#ifndef XGCD_TRACELESS_H
#define XGCD_TRACELESS_H

#include "../scrub.h"

#if !defined(SCRUB_IN_C) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define TRACELESS

/* %0 is that register. */
#if defined(SCRUB_X86_64)
#define LOAD(from) "movl " from ", %k0\n"
#define STORE(to) "movl %k0, " to "\n"
#define ZERO "xorl %k0, %k0"
#define AT(pointer, offset) offset "(" pointer ")"
#define LOW_BIT "movzbl (%1), %k0\n andl $1, %k0"
#define SPLIT(from) "movl " from ", %k0\n movl %k0, %k1\n shrl $2, %k1\n andl $3, %k0"
#define RETURN_REGISTER "eax"
#elif defined(SCRUB_AARCH64)
#define LOAD(from) "ldr %w0, " from "\n"
#define STORE(to) "str %w0, " to "\n"
#define ZERO "mov %w0, wzr"
#define AT(pointer, offset) "[" pointer ", #" offset "]"
#define LOW_BIT "ldrb %w0, [%1]\n and %w0, %w0, #1"
#define SPLIT(from) "ldr %w0, " from "\n lsr %w1, %w0, #2\n and %w0, %w0, #3"
#define RETURN_REGISTER "w0"
#elif defined(SCRUB_ARM)
#define LOAD(from) "ldr %0, " from "\n"
#define STORE(to) "str %0, " to "\n"
#define ZERO ".syntax unified\n movs %0, #0"
#define AT(pointer, offset) "[" pointer ", #" offset "]"
#define LOW_BIT ".syntax unified\n ldrb %0, [%1]\n lsls %0, %0, #31\n cmp %0, #0"
#define SPLIT(from) \
    ".syntax unified\n ldr %0, " from "\n lsrs %1, %0, #2\n lsls %0, %0, #30\n lsrs %0, %0, #30"
#define RETURN_REGISTER "r0"
#else
#define LOAD(from) "lw %0, " from "\n"
#define STORE(to) "sw %0, " to "\n"
#define ZERO "li %0, 0"
#define AT(pointer, offset) offset "(" pointer ")"
#define LOW_BIT "lbu %0, 0(%1)\n andi %0, %0, 1"
#if __riscv_xlen == 64 /* There a load extends the word's sign. */
#define SPLIT(from) "lw %0, " from "\n srliw %1, %0, 2\n andi %0, %0, 3"
#else
#define SPLIT(from) "lw %0, " from "\n srli %1, %0, 2\n andi %0, %0, 3"
#endif
#define RETURN_REGISTER "a0"
#endif

/* On Arm the address is one register, for the reason that port.h gives. */
#if defined(SCRUB_AARCH64) || defined(SCRUB_ARM)
#define WORD(operand) "[" operand "]"
#define WORD_OPERAND(word) REGISTER(word)
#else
#define WORD(operand) operand
#define WORD_OPERAND(word) "m"(*(word))
#endif

#define SEND(offset) LOAD(AT("%2", offset)) STORE(WORD("%1"))
#define RECEIVE(offset) LOAD(WORD("%1")) STORE(AT("%2", offset))
#define COPY(offset) LOAD(AT("%1", offset)) STORE(AT("%2", offset))
#define FOUR(move) move("0") move("4") move("8") move("12")
#define EIGHT(move) FOUR(move) move("16") move("20") move("24") move("28")

#define MOVE(moves, operand, pointer)                 \
    do {                                              \
        uint32_t carrier;                             \
        __asm__ volatile(moves ZERO                   \
                         : "=&" REGISTER(carrier)     \
                         : operand, REGISTER(pointer) \
                         : "cc", "memory");           \
    } while (0)

/* One word, between any two places. */
/* cppcheck-suppress constParameterPointer ; It does not read the assembly. */
ALWAYS_INLINE void move_traceless(volatile uint32_t *to, const volatile uint32_t *from)
{
    uint32_t carrier;
    __asm__ volatile(LOAD(WORD("%2")) STORE(WORD("%1")) ZERO
                     : "=&" REGISTER(carrier)
                     : WORD_OPERAND(to), WORD_OPERAND(from)
                     : "cc", "memory");
}

/* Writes n words of memory to one word of the device. On a small CPU, a turn of a loop costs as
 * much as the word that it moves, so they go in blocks. */
ALWAYS_INLINE void send_traceless(volatile uint32_t *to, const uint32_t *words, size_t n)
{
    for (; n >= 8; n -= 8, words += 8)
        MOVE(EIGHT(SEND), WORD_OPERAND(to), words);
    for (; n >= 4; n -= 4, words += 4)
        MOVE(FOUR(SEND), WORD_OPERAND(to), words);
    for (; n; n--, words++)
        move_traceless(to, words);
}

/* Reads one word of the device n times, into memory. */
ALWAYS_INLINE void receive_traceless(uint32_t *words, const volatile uint32_t *from, size_t n)
{
    for (; n >= 8; n -= 8, words += 8)
        MOVE(EIGHT(RECEIVE), WORD_OPERAND(from), words);
    for (; n >= 4; n -= 4, words += 4)
        MOVE(FOUR(RECEIVE), WORD_OPERAND(from), words);
    for (; n; n--, words++)
        move_traceless(words, from);
}

/* Copies n words, and zeroes them where they were. */
ALWAYS_INLINE void take_traceless(uint32_t *to, volatile uint32_t *from, size_t n)
{
    for (; n >= 4; n -= 4, to += 4, from += 4) {
        MOVE(FOUR(COPY), REGISTER(from), to);
        from[0] = 0, from[1] = 0, from[2] = 0, from[3] = 0;
    }
    for (; n; n--, to++, from++) {
        move_traceless(to, from);
        *from = 0;
    }
}

/* The parity of a modulus is public, but the rest of its lowest byte is not. */
ALWAYS_INLINE int is_odd_traceless(const uint8_t *byte)
{
    uint32_t bit;
    __asm__ volatile(LOW_BIT : "=" REGISTER(bit) : REGISTER(byte) : "cc", "memory");
    return bit != 0;
}

/* Reads a word whose two lowest bits are a secret status, and returns the others. The status waits
 * in memory, since a compiler that has it in a register may leave a copy in another. */
/* cppcheck-suppress constParameterPointer ; It does not read the assembly. */
ALWAYS_INLINE uint32_t split_traceless(const volatile uint32_t *from, uint32_t *status)
{
    uint32_t carrier, rest;
    __asm__ volatile(SPLIT(WORD("%3")) "\n" STORE("%2") ZERO
                     : "=&" REGISTER(carrier), "=&" REGISTER(rest), "=m"(*status)
                     : WORD_OPERAND(from)
                     : "cc", "memory");
    return rest;
}

/* Moves that status to the register that returns it. Its caller must return it at once. */
ALWAYS_INLINE xgcd_status take_status(uint32_t *status)
{
    register uint32_t taken __asm__(RETURN_REGISTER);
    __asm__ volatile(LOAD("%1") : "=" REGISTER(taken) : "m"(*status));
    *(volatile uint32_t *)status = 0;
    return (xgcd_status)taken;
}

/* On a small RISC-V, that detour would slow the shortest call. There gcc and clang
 * have registers to spare, and leave the status in this one if no function is called meanwhile. */
#if defined(SCRUB_RISCV) && defined(__OPTIMIZE__)
ALWAYS_INLINE uint32_t split_briefly(const volatile uint32_t *from, uint32_t *status)
{
    register uint32_t kept __asm__(RETURN_REGISTER);
    uint32_t rest;
    __asm__ volatile(SPLIT(WORD("%2"))
                     : "=" REGISTER(kept), "=" REGISTER(rest)
                     : WORD_OPERAND(from)
                     : "cc", "memory");
    *status = kept;
    return rest;
}
#define take_briefly(status) ((xgcd_status)*(status))
#define drop_briefly(status) ((void)(status))
#else
#define split_briefly split_traceless
#define take_briefly take_status
#define drop_briefly(status) (*(volatile uint32_t *)(status) = 0)
#endif

#endif

#endif
