#include "poly_stand_in.h"

#include "../src/mask.h"
#include "../src/poly/poly_device.h"

static const xgcd_device devices[FAILING + 1];

const xgcd_device *stand_in_device(stand_in kind)
{
    return kind == ABSENT ? NULL : &devices[kind];
}

xgcd_status xgcd_poly_device_run(const xgcd_device *device, const xgcd_ring *ring,
                                 int16_t *coefficients, uint32_t *invertible, uint32_t *cycles)
{
    if (!device)
        return XGCD_NO_DEVICE;
    *invertible = mask_if_nonzero((uint32_t)coefficients[0]);
    *cycles = 77;
    for (size_t low = 0, high = ring->degree - 1u; low < high; low++, high--) {
        const int16_t kept = coefficients[low];
        coefficients[low] = coefficients[high];
        coefficients[high] = kept;
    }
    return device == &devices[WORKING] ? XGCD_OK : XGCD_TIMEOUT;
}
