// An SPI host for Python's ctypes, which works one peripheral's pins at their limits. The test
// defines HALF_PERIOD, SETUP, HOLD and IDLE, in cycles of the peripheral's clock.
#include <cstddef>
#include <cstdint>

#include "Vtop.h"

#define EXPORT extern "C" __attribute__((visibility("default")))

namespace {

Vtop &top() {
    static Vtop *const instance = [] {
        auto *context = new VerilatedContext;
        context->threads(1);
        return new Vtop{context};
    }();
    return *instance;
}

void tick(int count) {
    while (count--) {
        top().clk = 0;
        top().eval();
        top().clk = 1;
        top().eval();
    }
}

}  // namespace

EXPORT void reset() {
    top().spi_cs_n = 1;
    top().rst = 1;
    tick(1);
    top().rst = 0;
    tick(IDLE);
}

// As xgcd_spi's `exchange`, but it stops after this many bits.
EXPORT void shift(uint8_t *bytes, size_t bits) {
    top().spi_cs_n = 0;
    for (size_t at = 0; at < bits; at++) {
        uint8_t &byte = bytes[at / 8];
        top().spi_mosi = byte >> 7;
        tick(at ? HALF_PERIOD : SETUP);
        byte = static_cast<uint8_t>(byte << 1 | top().spi_miso);
        top().spi_sck = 1;
        tick(HALF_PERIOD);
        top().spi_sck = 0;
    }
    tick(HOLD);
    top().spi_cs_n = 1;
    tick(IDLE);
}

EXPORT int exchange(void *, uint8_t *bytes, size_t count) {
    shift(bytes, 8 * count);
    return 0;
}
