// A master for Python's ctypes on any one bus, which can also flip any flip-flop of the peripheral.
// It has the functions of harness.cpp, and the callbacks of an xgcd_port. The test defines the bus,
// CLOCK, RESET, RESET_LEVEL, the registers that it needs, and the times of spi_harness.cpp.
#include <cstdint>

#include "Vtop.h"

#define EXPORT extern "C" __attribute__((visibility("default")))

namespace {

constexpr int kPatience = 8;
constexpr int64_t kRefused = -1;

Vtop &top = *[] {
    auto *context = new VerilatedContext;
    context->threads(1);
    return new Vtop{context};
}();

uint64_t now = 0, strike_at = 0, last_read = 0, last_check = 0;
unsigned stuck = 0;

void tick(int count = 1) {
    while (count--) {
        top.CLOCK = top.strike = 0;
        top.eval();
        top.CLOCK = 1;
        top.eval();
        top.strike = ++now == strike_at;
        if (top.strike) top.eval();
    }
}

// Lets cycles pass until `condition` holds, and notes if it never does.
template <typename Condition>
bool until(Condition condition, int limit = kPatience) {
    for (top.eval(); !condition() && limit; limit--) tick();
    stuck += !condition();
    return condition();
}

}  // namespace

// Returns the word that was read, or -1 for an error response or for none.
EXPORT int64_t transfer(int write, uint32_t offset, uint32_t value) {
#if defined(WISHBONE)
    top.wb_cyc_i = top.wb_stb_i = 1;
    top.wb_we_i = write, top.wb_adr_i = offset, top.wb_dat_i = value, top.wb_sel_i = 15;
    until([] { return top.wb_ack_o || top.wb_err_o; });
    const int64_t answer = top.wb_ack_o ? top.wb_dat_o : kRefused;
    tick();
    top.wb_cyc_i = top.wb_stb_i = 0;
#elif defined(APB)
    top.psel = 1;
    top.pwrite = write, top.paddr = offset, top.pwdata = value, top.pstrb = write ? 15 : 0;
    tick();
    top.penable = 1;
    until([] { return top.pready; });
    const int64_t answer = top.pslverr ? kRefused : top.prdata;
    tick();
    top.psel = top.penable = 0;
#elif defined(AXI4_LITE)
    // A handshake that nothing has asked for counts as stuck, since an interconnect would be.
    stuck += top.s_axi_bvalid || top.s_axi_rvalid || top.s_axi_awready || top.s_axi_arready;
    top.s_axi_awvalid = top.s_axi_wvalid = write, top.s_axi_arvalid = !write;
    top.s_axi_awaddr = top.s_axi_araddr = offset, top.s_axi_wdata = value, top.s_axi_wstrb = 15;
    until([=] { return write ? top.s_axi_awready : top.s_axi_arready; });
    tick();
    top.s_axi_awvalid = top.s_axi_wvalid = top.s_axi_arvalid = 0;
    tick(offset / 4 % 2);  // Every other answer has to be held.
    until([=] { return write ? top.s_axi_bvalid : top.s_axi_rvalid; });
    const int64_t answer = (write ? top.s_axi_bresp : top.s_axi_rresp) ? kRefused : top.s_axi_rdata;
    top.s_axi_bready = top.s_axi_rready = 1;
    tick();
    top.s_axi_bready = top.s_axi_rready = 0;
#else
    const uint64_t header = offset | (write ? SPI_WRITE : 0);
    const uint64_t sent = header << 40 | uint64_t{value} << 8 | 15;
    uint64_t got = 0;
    top.spi_cs_n = 0;
    for (int bit = 55; bit >= 0; bit--) {
        top.spi_mosi = sent >> bit & 1;
        tick(HALF_PERIOD);
        got = got << 1 | top.spi_miso;
        top.spi_sck = 1;
        tick(HALF_PERIOD);
        top.spi_sck = 0;
    }
    tick(HOLD);
    top.spi_cs_n = 1;
    tick(IDLE);
    const int64_t answer = (got & 0xFF) == SPI_OK ? static_cast<uint32_t>(got >> 8) : kRefused;
#endif
    return answer;
}

EXPORT uint64_t cycles() { return now; }
EXPORT int irq() { return top.irq; }
EXPORT void idle(int count) { tick(count); }

// Returns whether the interrupt came within `limit` cycles.
EXPORT int sleep_until_irq(int limit) { return until(irq, limit); }

EXPORT void reset() {
#ifdef SPI
    top.spi_cs_n = 1;
#endif
    strike_at = stuck = 0;
    top.RESET = RESET_LEVEL;
    tick();
    top.RESET = !RESET_LEVEL;
    tick(4);
}

// Flips bit `place` of register number `target`, just after that many more edges.
EXPORT void strike(unsigned target, unsigned place, unsigned edges) {
    top.target = target, top.place = place;
    strike_at = now + edges;
}

// How often since the reset a handshake or the interrupt has failed, or a callback was refused.
EXPORT unsigned times_stuck() { return stuck; }

// The cycles since the driver began its last check. In a call, that is the read of RECEIPT. In any
// other job, it is the read before the last write, which wipes.
EXPORT unsigned since_last_check() { return now - last_check; }

EXPORT uint32_t port_read(void *, uint32_t offset) {
    last_read = now;
    if (offset == RECEIPT) last_check = now;
    const int64_t answer = transfer(0, offset, 0);
    stuck += answer == kRefused;
    return static_cast<uint32_t>(answer);
}

EXPORT void port_write(void *, uint32_t offset, uint32_t value) {
    last_check = last_read;
    stuck += transfer(1, offset, value) == kRefused;
}

EXPORT int port_wait(void *) {
    if (!sleep_until_irq(MAX_CYCLES + kPatience)) return 1;
    transfer(1, COMMAND, ACKNOWLEDGE);
    return 0;
}
