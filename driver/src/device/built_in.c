#include "built_in.h"

#include "../mask.h"
#include "port.h"

/* The device's words above m's must be 0, or m would only be the low end of its modulus. */
int xgcd_is_built_in(const xgcd_device *device, const uint32_t *m, size_t bits)
{
    const size_t words = XGCD_WORDS(FIELD(device->capabilities, CAPABILITIES_WIDTH));
    uint32_t other = 0, offset = XGCD_REG_B;
    for (size_t i = 0; i < words; i++, offset += WORD_BYTES)
        other |= port_read(&device->port, offset) ^ (i < XGCD_WORDS(bits) ? m[i] : 0);
    return xgcd_declassify(mask_if_nonzero(other)) == 0;
}
