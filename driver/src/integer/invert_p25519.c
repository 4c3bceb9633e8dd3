/* The inverse modulo p = 2^255 - 19. */
#include "../bingcd/bingcd.h"
#include "inversion.h"

#define P_BITS 255
#define P_WORDS XGCD_WORDS(P_BITS)

#if XGCD_MAX_BITS >= P_BITS

static const uint32_t prime[P_WORDS] = {0xffffffed, 0xffffffff, 0xffffffff, 0xffffffff,
                                        0xffffffff, 0xffffffff, 0xffffffff, 0x7fffffff};

/* out = x modulo p, and below 2^255, so that a 255-bit core takes it. Bit 255 is worth 19. */
static void fold_top_bit(uint32_t *out, const uint32_t *x)
{
    uint32_t carry = 19u & mask_if_odd(x[P_WORDS - 1] >> 31);
    for (size_t i = 0; i < P_WORDS - 1; i++) {
        const uint64_t sum = (uint64_t)x[i] + carry;
        out[i] = (uint32_t)sum;
        carry = (uint32_t)(sum >> 32);
    }
    /* If the sum reaches bit 255 again, the rest of it is below 19, so nothing carries. */
    const uint32_t top = (x[P_WORDS - 1] & top_word_bits(P_BITS)) + carry;
    out[0] += 19u & mask_if_odd(top >> 31);
    out[P_WORDS - 1] = top & top_word_bits(P_BITS);
}

/* The tuned code as an xgcd_fallback. The GCD with a prime is 1 or that prime. */
static void tuned_fallback(uint32_t *g, uint32_t *v, const uint32_t *x, const uint32_t *m,
                           size_t bits, stack_use *stack)
{
    (void)bits;
    xgcd_bingcd_p25519(v, x, stack);
    const uint32_t found = words_nonzero(v, P_WORDS);
    for (size_t i = 0; i < P_WORDS; i++)
        g[i] = m[i] & ~found;
    g[0] |= 1u;
}

static OPAQUE xgcd_status invert(const xgcd_device *device, uint32_t *out, const uint32_t *x,
                                 xgcd_report *report, uint32_t *number, stack_use *stack)
{
    if (!out || !x)
        return refuse_number(XGCD_BAD_ARGUMENT, out, P_BITS, report);

    xgcd_note_stack(stack, transfer_bytes(device));
    fold_top_bit(number, x);
    inversion task;
    inversion_init(&task, device, out, number, prime, P_BITS, report, 0, UNTRIED);
    xgcd_status status =
        invert_quickly(&task) ? quick_verdict(&task) : xgcd_invert_by_call(&task, out, stack);
    if (task.outcome != XGCD_OK) {
        device_job job;
        job_init(&job, number, prime, P_BITS, stack);
        job.v = out;
        solve(&job, inversion_run(&task, &job), tuned_fallback, report);
        words_keep_if(job.coprime, out, P_WORDS);
        status = (xgcd_status)mask_select(job.coprime, XGCD_OK, XGCD_NO_INVERSE);
    }
    words_clear(number, P_WORDS);
    return status;
}

xgcd_status xgcd_invert_p25519(const xgcd_device *device, uint32_t out[8], const uint32_t x[8],
                               xgcd_report *report)
{
    uint32_t number[P_WORDS];
    stack_use stack = NO_STACK_USE;
    return scrub(invert(device, out, x, report, number, &stack), &stack);
}

#else

xgcd_status xgcd_invert_p25519(const xgcd_device *device, uint32_t out[8], const uint32_t x[8],
                               xgcd_report *report)
{
    (void)device;
    return xgcd_refuse(check_arguments(out && x, P_BITS), out, P_WORDS * sizeof *out, report);
}

#endif
