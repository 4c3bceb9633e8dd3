/* xgcd_invert for a build without the fallback, where it takes the place of src/integer.
 *
 * What the device cannot do as a call is refused, with the reason as the status.
 */
#include "../src/arguments.h"
#include "../src/device/call.h"

static OPAQUE xgcd_status invert(const xgcd_device *device, uint32_t *out, const device_call *call,
                                 xgcd_report *report, stack_use *stack)
{
    xgcd_status outcome = check_arguments(out && call->x && call->m, call->bits);
    xgcd_note_stack(stack, MOVING_BYTES);
    if (outcome == XGCD_OK && !(call->m[0] & 1u))
        outcome = XGCD_UNSUPPORTED;
    if (outcome == XGCD_OK) {
        const xgcd_status verdict = xgcd_call_run(device, call, out, report, &outcome, stack);
        if (outcome == XGCD_OK)
            return verdict;
    }
    return refuse_number(outcome, out, call->bits, report);
}

xgcd_status xgcd_invert(const xgcd_device *device, uint32_t *out, const uint32_t *x,
                        const uint32_t *m, size_t bits, xgcd_report *report)
{
    device_call call;
    call_init(&call, x, m, bits, 0);
    stack_use stack = NO_STACK_USE;
    return scrub(invert(device, out, &call, report, &stack), &stack);
}
