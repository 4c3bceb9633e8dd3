/* The inverse of a polynomial, by the device or by the method that suits the ring. */
#include "../arguments.h"
#include "coefficients.h"
#include "methods.h"
#include "poly_device.h"

static void clear(volatile int16_t *coefficients, size_t count)
{
    for (size_t i = 0; i < count; i++)
        coefficients[i] = 0;
}

static xgcd_status check_ring(field *f, const xgcd_ring *ring, size_t length)
{
    if (ring->degree > XGCD_POLY_MAX_DEGREE || ring->prime > XGCD_POLY_MAX_PRIME)
        return XGCD_TOO_WIDE;
    if (ring->degree < 2 || ring->degree < length || !xgcd_field_init(f, ring->prime))
        return XGCD_BAD_OPERAND;
    return XGCD_OK;
}

static xgcd_status refuse(xgcd_status status, int16_t *out, size_t degree, xgcd_report *report)
{
    const size_t count = degree < XGCD_POLY_MAX_DEGREE ? degree : XGCD_POLY_MAX_DEGREE;
    return xgcd_refuse(status, out, count * sizeof *out, report);
}

/* Inverts the residues in place, and returns the mask that says whether it could. */
static uint32_t invert_in_software(int16_t *residues, int16_t *scratch, size_t degree,
                                   const field *f, stack_use *stack)
{
    if (f->prime <= 3)
        return xgcd_poly_sliced(residues, degree, f, stack);
    const uint32_t invertible = xgcd_poly_can_jump(degree, f)
                                    ? xgcd_poly_jump(scratch, residues, degree, f, stack)
                                    : xgcd_poly_walk(scratch, residues, degree, f, stack);
    xgcd_poly_rescale(residues, scratch, degree, f);
    return invertible;
}

static OPAQUE xgcd_status invert(const xgcd_device *device, int16_t *out, const int16_t *a,
                                 size_t length, const xgcd_ring *ring, xgcd_report *report,
                                 int16_t *residues, stack_use *stack)
{
    field f;
    const size_t degree = ring ? ring->degree : 0;
    const xgcd_status refusal = out && a && ring ? check_ring(&f, ring, length) : XGCD_BAD_ARGUMENT;
    if (refusal != XGCD_OK)
        return refuse(refusal, out, degree, report);

    xgcd_note_stack(stack, COMPUTING_BYTES + XGCD_CALLBACK_BYTES);
    uint32_t invertible, cycles;
    xgcd_poly_read(residues, a, length, degree, &f);
    const xgcd_status outcome = xgcd_poly_device_run(device, ring, residues, &invertible, &cycles);
    if (outcome != XGCD_OK) {
        cycles = 0;
        if (device) /* It may have failed halfway through its answer. */
            xgcd_poly_read(residues, a, length, degree, &f);
        /* Nothing reads `a` from here on, so `out` is free even if they overlap. */
        invertible = invert_in_software(residues, out, degree, &f, stack);
    }
    xgcd_poly_write(out, residues, invertible, degree, &f);
    clear(residues, degree);

    if (report) {
        report->path = outcome == XGCD_OK ? XGCD_PATH_HARDWARE : XGCD_PATH_SOFTWARE;
        report->device = outcome;
        report->cycles = cycles;
    }
    return (xgcd_status)mask_select(invertible, XGCD_OK, XGCD_NO_INVERSE);
}

xgcd_status xgcd_poly_invert(const xgcd_device *device, int16_t *out, const int16_t *a,
                             size_t length, const xgcd_ring *ring, xgcd_report *report)
{
    int16_t residues[XGCD_POLY_MAX_DEGREE];
    stack_use stack = NO_STACK_USE;
    return scrub(invert(device, out, a, length, ring, report, residues, &stack), &stack);
}
