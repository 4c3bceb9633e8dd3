/* A modulus that is checked once, and that a device may keep. */
#include "../modular.h"
#include "inversion.h"

#define ALL_WORDS XGCD_WORDS(XGCD_INT_BITS)

static uint32_t mix(uint32_t sum, const uint32_t *words, size_t n)
{
    for (size_t i = 0; i < n; i++)
        sum = checksum_step(sum, words[i]);
    return sum;
}

static int can_keep(const xgcd_device *device)
{
    return device_has(device, XGCD_CAPABILITIES_KEEPING);
}

static void forget(xgcd_modulus *modulus)
{
    modulus->registers = modulus->checked_registers = NULL;
    modulus->device = NULL;
    modulus->bits = 0;
    modulus->is_scaled = 0;
    words_clear(&modulus->fingerprint, 1);
    words_clear(modulus->m, ALL_WORDS);
    words_clear(modulus->scale, ALL_WORDS);
}

ALWAYS_INLINE void task_init(inversion *task, const xgcd_modulus *modulus, uint32_t *out,
                             const uint32_t *x, xgcd_report *report, xgcd_status outcome)
{
    inversion_init(task, modulus->device, out, x, modulus->m, modulus->bits, report, 0, outcome);
    task->call.scale = modulus->is_scaled ? modulus->scale : NULL;
    task->call.prepared = modulus;
}

/* Gives the device the modulus, in place of any that it has kept under the same address. Returns
 * its registers, if it takes the shortest of all calls. */
static volatile uint32_t *hand_over(const xgcd_modulus *modulus, stack_use *stack)
{
    const xgcd_device *device = modulus->device;
    inversion task;
    task_init(&task, modulus, NULL, NULL, NULL, UNTRIED);
    if (!can_keep(device) || !(modulus->m[0] & 1u) ||
        xgcd_call_open(device, &task.call, stack) != XGCD_OK)
        return NULL;
#ifdef QUICK
    if (XGCD_WORDS(modulus->bits) == CURVE_WORDS && !device->port.wait)
        return quick_registers(device, modulus->bits, call_needs(&task.call));
#endif
    return NULL;
}

/* These are not arguments, since on Arm some would then lie in the public function's frame, which
 * no scrub reaches, and gcc reuses their places for secrets. */
typedef struct preparation {
    const xgcd_device *device;
    size_t bits;
    size_t r_bits; /* 0 asks for no scale. */
    xgcd_status refusal;
} preparation;

/* A bad modulus is stored as it is, so that each inversion finds it bad in the usual way. */
static OPAQUE xgcd_status prepare(const preparation *asked, xgcd_modulus *modulus,
                                  const uint32_t *m, stack_use *stack)
{
    if (!modulus)
        return XGCD_BAD_ARGUMENT;
    forget(modulus);
    modulus->device = asked->device; /* Even after a refusal, a release wipes what that has kept. */
    if (asked->refusal != XGCD_OK)
        return asked->refusal;

    xgcd_note_stack(stack, COMPUTING_BYTES);
    const size_t bits = asked->bits, r_bits = asked->r_bits, n = XGCD_WORDS(bits);
    const uint32_t excess = words_truncate(modulus->m, m, bits);
    modulus->m[n - 1] |= excess;
    modulus->is_scaled = r_bits != 0;
    if (r_bits)
        xgcd_modular_power_of_two(modulus->scale, 2 * r_bits, modulus->m, n);
    const uint32_t shape = (uint32_t)(bits << 1) | (r_bits != 0);
    modulus->fingerprint = mix(mix(mix(0, &shape, 1), modulus->m, n), modulus->scale, n);
    modulus->bits = bits;
    volatile uint32_t *registers = hand_over(modulus, stack);
    if (checks_itself(modulus->device))
        modulus->checked_registers = registers;
    else
        modulus->registers = registers;
    return bad_operand_if(mask_if_nonzero(excess) | ~words_nonzero(modulus->m, n), XGCD_OK);
}

xgcd_status xgcd_prepare(const xgcd_device *device, xgcd_modulus *modulus, const uint32_t *m,
                         size_t bits)
{
    const preparation asked = {device, bits, 0, check_arguments(m != NULL, bits)};
    stack_use stack = NO_STACK_USE;
    return scrub(prepare(&asked, modulus, m, &stack), &stack);
}

xgcd_status xgcd_prepare_montgomery(const xgcd_device *device, xgcd_modulus *modulus,
                                    const uint32_t *m, size_t bits, size_t r_bits)
{
    preparation asked = {device, bits, r_bits, check_arguments(m && r_bits, bits)};
    if (asked.refusal == XGCD_OK && r_bits > XGCD_INT_BITS)
        asked.refusal = XGCD_TOO_WIDE;
    stack_use stack = NO_STACK_USE;
    return scrub(prepare(&asked, modulus, m, &stack), &stack);
}

xgcd_status xgcd_release(xgcd_modulus *modulus)
{
    if (!modulus)
        return XGCD_BAD_ARGUMENT;
    const xgcd_device *device = modulus->device;
    forget(modulus);
    return can_keep(device) ? xgcd_wipe(device) : XGCD_OK;
}

static NOINLINE xgcd_status invert(const xgcd_modulus *modulus, uint32_t *out, const uint32_t *x,
                                   xgcd_report *report, xgcd_status outcome)
{
    inversion task;
    task_init(&task, modulus, out, x, report, outcome);
    if (invert_quickly(&task))
        return quick_verdict(&task);
    inversion_job *job = modulus->is_scaled ? xgcd_quotient_job : xgcd_inverse_job;
    operands own[2];
    stack_use stack = NO_STACK_USE;
    return scrub(xgcd_invert_words(&task, job, own, &stack), &stack);
}

/* It takes the public function's own arguments, so that handing them on costs that nothing. */
static OPAQUE xgcd_status invert_untried(const xgcd_modulus *modulus, uint32_t *out,
                                         const uint32_t *x, xgcd_report *report)
{
    if (!modulus)
        return xgcd_refuse(XGCD_BAD_ARGUMENT, NULL, 0, report);
    if (!modulus->is_scaled && !can_keep(modulus->device))
        return xgcd_invert(modulus->device, out, x, modulus->m, modulus->bits, report);
    return invert(modulus, out, x, report, UNTRIED);
}

#ifdef QUICK
/* Refuses a call whose number the device already has. */
static NOINLINE xgcd_status abandon(const xgcd_modulus *modulus, xgcd_report *report)
{
    xgcd_wipe(modulus->device);
    return xgcd_refuse(XGCD_BAD_ARGUMENT, NULL, 0, report);
}

/* Only what cannot wait comes before the number's last word. The rest runs while the core does. */
ALWAYS_INLINE xgcd_status invert_held(const xgcd_modulus *modulus, uint32_t *out, const uint32_t *x,
                                      xgcd_report *report, volatile uint32_t *registers, int checks)
{
    if (RARELY(!quick_holds(registers, modulus)))
        return invert_untried(modulus, out, x, report);

    quick_send(registers, x, CURVE_WORDS, checks);
    quick_send_fingerprint(registers, modulus, checks);
    if (RARELY(!out))
        return abandon(modulus, report);
    if (RARELY(overlap(out, x, CURVE_WORDS)))
        return invert(modulus, out, x, report, XGCD_BUSY);
    uint32_t verdict;
    const xgcd_status outcome =
        quick_collect(&modulus->device, registers, out, CURVE_WORDS, report, &verdict, 1, checks);
    return outcome == XGCD_OK ? take_briefly(&verdict) : invert(modulus, out, x, report, outcome);
}
#endif

xgcd_status xgcd_invert_prepared(const xgcd_modulus *modulus, uint32_t *out, const uint32_t *x,
                                 xgcd_report *report)
{
#ifdef QUICK
    if (RARELY(!modulus) || RARELY(!x))
        return invert_untried(modulus, out, x, report);
    if (USUALLY(modulus->registers))
        return invert_held(modulus, out, x, report, modulus->registers, 0);
    if (XGCD_SELF_CHECK && modulus->checked_registers)
        return invert_held(modulus, out, x, report, modulus->checked_registers, 1);
#endif
    return invert_untried(modulus, out, x, report);
}
