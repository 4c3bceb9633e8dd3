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

/* %0 is that register. %1 is a second one, for a sum or for a word's public part. */
#if defined(SCRUB_X86_64)
#define LOAD_INTO(n, from) "movl " from ", %k" n "\n"
#define STORE_FROM(n, to) "movl %k" n ", " to "\n"
#define ZERO_OF(n) "xorl %k" n ", %k" n "\n"
#define ADD "addl %k0, %k1\n"
#define AT(pointer, offset) offset "(" pointer ")"
#define LOW_BIT "movzbl (%1), %k0\n andl $1, %k0"
#define TAKE_PUBLIC "movl %k0, %k1\n shrl $2, %k1\n"
#define KEEP_STATUS "andl $3, %k0\n"
#define RETURN_REGISTER "eax"
#elif defined(SCRUB_AARCH64)
#define LOAD_INTO(n, from) "ldr %w" n ", " from "\n"
#define STORE_FROM(n, to) "str %w" n ", " to "\n"
#define ZERO_OF(n) "mov %w" n ", wzr\n"
#define ADD "add %w1, %w1, %w0\n"
#define AT(pointer, offset) "[" pointer ", #" offset "]"
#define LOW_BIT "ldrb %w0, [%1]\n and %w0, %w0, #1"
#define TAKE_PUBLIC "lsr %w1, %w0, #2\n"
#define KEEP_STATUS "and %w0, %w0, #3\n"
#define RETURN_REGISTER "w0"
#elif defined(SCRUB_ARM)
#define LOAD_INTO(n, from) "ldr %" n ", " from "\n"
#define STORE_FROM(n, to) "str %" n ", " to "\n"
/* On Thumb-1, adding and shifting leave secrets in the carry flags. Only a subtraction sets all. */
#define ZERO_OF(n) ".syntax unified\n subs %" n ", %" n ", %" n "\n"
#define ADD ".syntax unified\n adds %1, %1, %0\n"
#define AT(pointer, offset) "[" pointer ", #" offset "]"
#define LOW_BIT ".syntax unified\n ldrb %0, [%1]\n lsls %0, %0, #31\n cmp %0, #0"
#define TAKE_PUBLIC ".syntax unified\n lsrs %1, %0, #2\n"
#define KEEP_STATUS ".syntax unified\n lsls %0, %0, #30\n lsrs %0, %0, #30\n"
#define RETURN_REGISTER "r0"
#else
#define LOAD_INTO(n, from) "lw %" n ", " from "\n"
#define STORE_FROM(n, to) "sw %" n ", " to "\n"
#define ZERO_OF(n) "li %" n ", 0\n"
#define ADD "add %1, %1, %0\n"
#define AT(pointer, offset) offset "(" pointer ")"
#define LOW_BIT "lbu %0, 0(%1)\n andi %0, %0, 1"
#if __riscv_xlen == 64 /* There a load extends the word's sign. */
#define TAKE_PUBLIC "srliw %1, %0, 2\n"
#else
#define TAKE_PUBLIC "srli %1, %0, 2\n"
#endif
#define KEEP_STATUS "andi %0, %0, 3\n"
#define RETURN_REGISTER "a0"
#endif

#define LOAD(from) LOAD_INTO("0", from)
#define STORE(to) STORE_FROM("0", to)
#define ZERO ZERO_OF("0")
#define SPLIT TAKE_PUBLIC KEEP_STATUS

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
#define THREE_MORE(move) move("4") move("8") move("12")
#define SEVEN_MORE(move) THREE_MORE(move) move("16") move("20") move("24") move("28")
#define FOUR(move) move("0") THREE_MORE(move)
#define EIGHT(move) move("0") SEVEN_MORE(move)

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

/* The same two, with the sum of each block written to `sums`. So no sum outlasts its assembly. The
 * first word goes through the register that gathers the sum. */
#define SEND_FIRST LOAD_INTO("1", AT("%3", "0")) STORE_FROM("1", WORD("%2"))
#define SEND_NEXT(offset) LOAD(AT("%3", offset)) STORE(WORD("%2")) ADD
#define RECEIVE_FIRST LOAD_INTO("1", WORD("%2")) STORE_FROM("1", AT("%3", "0"))
#define RECEIVE_NEXT(offset) LOAD(WORD("%2")) STORE(AT("%3", offset)) ADD

#define MOVE_SUMMED(moves, word, pointer, sums)                                        \
    do {                                                                               \
        uint32_t carrier, sum;                                                         \
        __asm__ volatile(moves STORE_FROM("1", WORD("%4")) ZERO ZERO_OF("1")           \
                         : "=&" REGISTER(carrier), "=&" REGISTER(sum)                  \
                         : WORD_OPERAND(word), REGISTER(pointer), WORD_OPERAND(sums)   \
                         : "cc", "memory");                                            \
    } while (0)

/* cppcheck-suppress constParameterPointer ; It does not read the assembly. */
ALWAYS_INLINE void send_summed(volatile uint32_t *to, volatile uint32_t *sums,
                               const uint32_t *words, size_t n)
{
    for (; n >= 8; n -= 8, words += 8)
        MOVE_SUMMED(SEND_FIRST SEVEN_MORE(SEND_NEXT), to, words, sums);
    for (; n; n--, words++)
        MOVE_SUMMED(SEND_FIRST, to, words, sums);
}

/* cppcheck-suppress constParameterPointer ; It does not read the assembly. */
ALWAYS_INLINE void receive_summed(uint32_t *words, volatile uint32_t *sums,
                                  const volatile uint32_t *from, size_t n)
{
    for (; n >= 8; n -= 8, words += 8)
        MOVE_SUMMED(RECEIVE_FIRST SEVEN_MORE(RECEIVE_NEXT), from, words, sums);
    for (; n; n--, words++)
        MOVE_SUMMED(RECEIVE_FIRST, from, words, sums);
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

/* Reads a word whose two lowest bits are a secret status, writes it to `sums` if it `is_summed`,
 * and returns its other bits. The status waits in memory, since a compiler that has it in a
 * register may leave a copy in another. */
/* cppcheck-suppress constParameterPointer ; It does not read the assembly. */
ALWAYS_INLINE uint32_t split_traceless(uint32_t *status, volatile uint32_t *sums, int is_summed,
                                       const volatile uint32_t *from)
{
    uint32_t carrier, rest;
    if (is_summed)
        __asm__ volatile(LOAD(WORD("%3")) STORE(WORD("%4")) SPLIT STORE("%2") ZERO
                         : "=&" REGISTER(carrier), "=&" REGISTER(rest), "=m"(*status)
                         : WORD_OPERAND(from), WORD_OPERAND(sums)
                         : "cc", "memory");
    else
        __asm__ volatile(LOAD(WORD("%3")) SPLIT STORE("%2") ZERO
                         : "=&" REGISTER(carrier), "=&" REGISTER(rest), "=m"(*status)
                         : WORD_OPERAND(from)
                         : "cc", "memory");
    return rest;
}

/* Those other bits alone. */
ALWAYS_INLINE uint32_t public_traceless(const volatile uint32_t *from)
{
    uint32_t carrier, rest;
    __asm__ volatile(LOAD(WORD("%2")) TAKE_PUBLIC ZERO
                     : "=&" REGISTER(carrier), "=&" REGISTER(rest)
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
ALWAYS_INLINE uint32_t split_briefly(uint32_t *status, volatile uint32_t *sums, int is_summed,
                                     const volatile uint32_t *from)
{
    register uint32_t kept __asm__(RETURN_REGISTER);
    uint32_t rest;
    if (is_summed)
        __asm__ volatile(LOAD(WORD("%2")) STORE(WORD("%3")) SPLIT
                         : "=&" REGISTER(kept), "=" REGISTER(rest)
                         : WORD_OPERAND(from), WORD_OPERAND(sums)
                         : "cc", "memory");
    else
        __asm__ volatile(LOAD(WORD("%2")) SPLIT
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
