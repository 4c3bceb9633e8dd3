/* The inner loop: binary GCD steps on one-limb approximations of a and b.
 *
 * Two things make a step shorter than in the paper, without changing any decision.
 *
 * - b is always odd, so only its half is kept. Halves are below 2^(LIMB_BITS-1), so the sign of
 *   their difference is the comparison, and that difference is already (a - b)/2.
 * - The factors' signs always form a chequerboard, so subtracting rows adds magnitudes. Only the
 *   magnitudes are kept, a row to a limb. That loses the sign of each new value, which the paper
 *   discards too.
 */
#ifndef XGCD_BINGCD_STEPS_H
#define XGCD_BINGCD_STEPS_H

#include "limb.h"

#define HALF_LIMB (LIMB_BITS / 2)

typedef struct stepper {
    limb a;
    limb half_b; /* (b - 1)/2 */
    limb row_a;  /* |f0| + |g0| * 2^HALF_LIMB */
    limb row_b;  /* |f1| + |g1| * 2^HALF_LIMB */
} stepper;

/* The rows that steps end with. Two limbs come back from a call in registers. */
typedef struct rows {
    limb a, b;
} rows;

/* run_steps for a whole round. */
rows xgcd_bingcd_round_steps(limb a, limb b);

INLINE void stepper_start(stepper *s, limb a, limb b)
{
    s->a = a;
    s->half_b = b >> 1;
    s->row_a = 1;
    s->row_b = (limb)1 << HALF_LIMB;
}

/* One step. Returns all ones if it swapped a and b. */
INLINE limb step(stepper *s)
{
    const limb odd = odd_mask(s->a);
    const limb difference = (s->a >> 1) - (s->half_b & odd);
    const limb swap = sign_mask(difference);
    const limb row_sum = s->row_a + (s->row_b & odd);
    s->a = negate_if(swap, difference);
    s->half_b += difference & swap;
    s->row_b = choose(swap, s->row_a, s->row_b) << 1;
    s->row_a = row_sum;
    return swap;
}

#if TUNED_X86_64

/* The same step in twelve instructions, whose longest chain is three. Their order was the fastest
 * of several hundred on a Skylake processor.
 *
 * `parity` has the low bit of a. It comes from the difference before its sign is settled, a cycle
 * sooner than a itself. */
INLINE void step_x86_64(stepper *s, limb *parity)
{
    limb next_a, row_sum;
    __asm__("shr %[a]\n\t"
            "lea (%[row_a], %[row_b]), %[row_sum]\n\t"
            "and $1, %[t]\n\t"
            "cmovz %[row_a], %[row_sum]\n\t"
            "cmovnz %[half_b], %[t]\n\t" /* t = half_b if a was odd, else 0 */
            "mov %[a], %[next_a]\n\t"
            "sub %[t], %[next_a]\n\t"
            "sub %[a], %[t]\n\t" /* Greater means a swap. */
            "cmovg %[row_a], %[row_b]\n\t"
            "cmovg %[a], %[half_b]\n\t"
            "lea (%[row_b], %[row_b]), %[row_b]\n\t"
            "cmovg %[t], %[next_a]"
            : [a] "+&r"(s->a), [half_b] "+&r"(s->half_b), [row_b] "+&r"(s->row_b),
              [t] "+&r"(*parity), [next_a] "=&r"(next_a), [row_sum] "=&r"(row_sum)
            : [row_a] "r"(s->row_a)
            : "cc");
    s->a = next_a;
    s->row_a = row_sum;
}

#endif

INLINE rows run_steps(limb a, limb b, int count)
{
    stepper s;
    stepper_start(&s, a, b);
    UNROLL
    for (int i = 0; i < count; i++) {
#if TUNED_X86_64
        step_x86_64(&s, &a);
#else
        (void)step(&s);
#endif
    }
    const rows result = {s.row_a, s.row_b};
    return result;
}

#endif
