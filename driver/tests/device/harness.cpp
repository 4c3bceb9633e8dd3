// A Wishbone master for Python's ctypes. The model holds several peripherals, and only the chosen
// one gets a clock.
#include <cstdint>

#include "Vtop.h"

#define EXPORT extern "C" __attribute__((visibility("default")))

namespace {

// The peripheral answers in a transfer's second cycle.
constexpr int kPatience = 8;

struct Master {
    VerilatedContext context;
    Vtop top{single_threaded(context)};
    uint64_t cycles = 0;
    int patience = kPatience;

    static VerilatedContext *single_threaded(VerilatedContext &context) {
        context.threads(1);
        return &context;
    }

    void tick() {
        top.eval();
        top.clocks = 1u << top.chosen;
        top.eval();
        top.clocks = 0;
        cycles++;
    }
};

Master &master() {
    static Master *const instance = new Master;
    return *instance;
}

}  // namespace

// `erasing` is the most cycles for which the core may hold up a transfer while it erases its RAM.
EXPORT void choose(unsigned core, int erasing) {
    master().top.chosen = core;
    master().patience = kPatience + erasing;
}

EXPORT uint64_t cycles() { return master().cycles; }
EXPORT int irq() { return master().top.irq; }

EXPORT void idle(unsigned count) {
    while (count--) master().tick();
}

EXPORT void reset() {
    master().top.rst = 1;
    master().tick();
    master().top.rst = 0;
}

// Returns whether the interrupt came within `limit` cycles.
EXPORT int sleep_until_irq(unsigned limit) {
    while (!irq() && limit--) master().tick();
    return irq();
}

// Returns the word that was read, or -1 for an error response or for none.
EXPORT int64_t transfer(int write, uint32_t offset, uint32_t value) {
    Vtop &top = master().top;
    top.stb = 1;
    top.we = write;
    top.adr = offset;
    top.write_data = value;
    top.eval();
    for (int left = master().patience; !top.ack && !top.err && left; left--) master().tick();
    const int64_t answer = top.ack && !top.err ? int64_t{top.read_data} : -1;
    master().tick();
    top.stb = 0;
    return answer;
}
