/* Requests to the compiler. Results are the same without them. */
#ifndef XGCD_COMPILER_H
#define XGCD_COMPILER_H

/* Inlining lets the compiler specialise for a known length and modulus. */
#if defined(__GNUC__) && defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__)
#define INLINE static inline __attribute__((always_inline))
#else
#define INLINE static inline
#endif

/* RARELY and USUALLY mark the condition of a branch, so that the usual course takes no jump. */
#ifdef __GNUC__
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NOINLINE __attribute__((noinline))
#define UNUSED __attribute__((unused))
#define ASSUME(condition) ((condition) ? (void)0 : __builtin_unreachable())
#define RARELY(condition) __builtin_expect(!!(condition), 0)
#else
#define ALWAYS_INLINE static inline
#define NOINLINE
#define UNUSED
#define ASSUME(condition) ((void)0)
#define RARELY(condition) (condition)
#endif
#define USUALLY(condition) (!RARELY(!(condition)))

/* In assembly, a register that a load or a store can use. Thumb-1 allows only half of them. */
#if defined(__thumb__) && !defined(__thumb2__)
#define REGISTER "l"
#else
#define REGISTER "r"
#endif

/* A function that its callers know only by its type, even with link-time optimisation. So none of
 * its work moves into them, and they keep nothing in a register that it need not preserve. */
#if defined(__GNUC__) && __GNUC__ >= 8 && !defined(__clang__)
#define OPAQUE __attribute__((noipa))
#elif defined(__GNUC__)
#define OPAQUE __attribute__((noinline, used))
#else
#define OPAQUE
#endif

/* Unrolls the loop that follows, whose count is a constant. Small targets keep small code. */
#if defined(__SIZEOF_INT128__) && defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__) && \
    (defined(__clang__) || __GNUC__ >= 8)
#define UNROLL _Pragma("GCC unroll 32")
#else
#define UNROLL
#endif

#endif
