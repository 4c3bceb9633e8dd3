/* Times the calls that timing.py lists. The host then compares their cycles. */
#include <xgcd.h>

#include "accelerator.h"
#include "board.h"
#include "console.h"

/* Most calls need an adapter to have this type. The list need not use any of them. */
typedef xgcd_status function(const xgcd_device *device, uint32_t *out, const uint32_t *a,
                             const uint32_t *b, size_t bits, xgcd_report *report);

/* These are set before each call is timed: b as a prepared modulus, and a dividend of half of b. */
static xgcd_modulus modulus;
static uint32_t dividend[NUMBER_WORDS];

#define ADAPTER(name)                                                             \
    __attribute__((unused)) static xgcd_status name(                              \
        __attribute__((unused)) const xgcd_device *device, uint32_t *out,         \
        const uint32_t *a, __attribute__((unused)) const uint32_t *b,             \
        __attribute__((unused)) size_t bits, xgcd_report *report)

ADAPTER(invert_p25519)
{
    return xgcd_invert_p25519(device, out, a, report);
}

ADAPTER(invert_prepared)
{
    return xgcd_invert_prepared(&modulus, out, a, report);
}

/* `out` starts as a copy of a. */
ADAPTER(invert_in_place)
{
    (void)a;
    return xgcd_invert(device, out, out, b, bits, report);
}

/* The host gives and expects the bytes in this order. */
ADAPTER(invert_be)
{
    return xgcd_invert_be(device, (uint8_t *)out, (const uint8_t *)a, (const uint8_t *)b, bits,
                          report);
}

ADAPTER(divide)
{
    return xgcd_divide(device, out, dividend, a, b, bits, report);
}

ADAPTER(start_and_collect)
{
    static xgcd_job job;
    xgcd_status status = xgcd_invert_start(device, &job, a, b, bits);
    if (status != XGCD_OK)
        return status;
    do
        status = xgcd_collect(&job, out, report);
    while (status == XGCD_BUSY);
    return status;
}

/* The result is the symbol plus 1. */
ADAPTER(jacobi)
{
    int symbol;
    const xgcd_status status = xgcd_jacobi(&symbol, a, b, bits);
    out[0] = (uint32_t)(symbol + 1);
    report->path = XGCD_PATH_SOFTWARE;
    report->cycles = 0;
    return status;
}

static const struct call {
    function *run;
    const xgcd_device *device;
    size_t bits;
    uint32_t a[NUMBER_WORDS], b[NUMBER_WORDS];
} calls[] = {
#include "calls.inc"
};

/* Out of line, so that every call is timed by the same instructions. */
__attribute__((noinline)) static void time_call(const struct call *call)
{
    uint32_t result[NUMBER_WORDS];
    xgcd_report report;
    for (size_t i = 0; i < NUMBER_WORDS; i++) {
        result[i] = call->run == invert_in_place ? call->a[i] : 0;
        dividend[i] = call->b[i] >> 1 | (i + 1 < NUMBER_WORDS ? call->b[i + 1] << 31 : 0);
    }
    if (call->run == invert_prepared)
        xgcd_prepare(call->device, &modulus, call->b, call->bits);

    const uint32_t start = cpu_cycles();
    const xgcd_status status =
        call->run(call->device, result, call->a, call->b, call->bits, &report);
    const uint32_t cycles = cpu_cycles() - start;

    print_call(status, &report, accelerator_take_interrupts(), cycles, result);
}

int main(void)
{
    if (accelerator_init() != XGCD_OK)
        return 1;
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++) {
        /* With a data cache the operands' addresses count too, so all calls have the same ones. */
        static struct call call;
        for (size_t byte = 0; byte < sizeof call; byte++)
            ((volatile char *)&call)[byte] = ((const char *)&calls[i])[byte];
        time_call(&call);
    }
    return 0;
}
