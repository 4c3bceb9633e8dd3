// Runs requests through a Verilated core: harness MAX_CYCLES [WAVEFORM.vcd]
//
// Each line of standard input holds a request's fields. Each line of standard output holds the
// cycle count and the result's fields, or the word "timeout". Numbers are unsigned hexadecimal.
// The generated fields.h lists the ports, as the macros REQUEST_FIELDS and RESULT_FIELDS.

#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "Vcore.h"
#include "fields.h"
#if VM_TRACE
#include "verilated_vcd_c.h"
#endif

namespace {

// Verilator keeps a port of up to 64 bits in an integer, and a wider one in 32-bit words.

template <typename Narrow>
bool read(Narrow& port) {
    unsigned long long value = 0;
    const bool found = std::scanf("%llx", &value) == 1;
    port = static_cast<Narrow>(value);
    return found;
}

// A wide field comes with all its leading zeros, eight digits to the word.
template <std::size_t Words>
bool read(VlWide<Words>& port) {
    for (std::size_t word = Words; word-- > 0;)
        if (std::scanf("%8x", &port.at(word)) != 1) return false;
    return true;
}

template <typename Narrow>
void write(const Narrow& port) {
    std::printf(" %llx", static_cast<unsigned long long>(port));
}

template <std::size_t Words>
void write(const VlWide<Words>& port) {
    std::putchar(' ');
    for (std::size_t word = Words; word-- > 0;) std::printf("%08x", port.at(word));
}

// Left to itself, a context starts a thread for each processor.
struct SingleThreadContext : VerilatedContext {
    SingleThreadContext() { threads(1); }
};

class Bench {
public:
    Bench(unsigned long max_cycles, [[maybe_unused]] const char* waveform)
        : max_cycles_(max_cycles) {
#if VM_TRACE
        context_.traceEverOn(true);
        core_.trace(&trace_, 99);
        trace_.open(waveform);
        if (!trace_.isOpen()) {
            std::perror(waveform);
            std::exit(EXIT_FAILURE);
        }
#endif
        withdraw_request();
        core_.result_ready = 1;
        core_.rst = 1;
        fall();
        rise();
        core_.rst = 0;
    }

    ~Bench() {
        fall();
        core_.final();
    }

    // Answers the next request. False at the end of the input.
    bool serve() {
#define READ(port) if (!read(core_.port)) return false;
        REQUEST_FIELDS(READ)
        core_.request_valid = 1;
        if (!wait_for(core_.request_ready)) return time_out();
        rise();
        withdraw_request();

        const unsigned long cycles = wait_for(core_.result_valid);
        if (!cycles) return time_out();
        std::printf("%lx", cycles);
#define WRITE(port) write(core_.port);
        RESULT_FIELDS(WRITE)
        std::putchar('\n');
        std::fflush(stdout);
        rise();
        return true;
    }

private:
    // Stops just before the first rising edge at which the flag is high. Returns that edge's
    // number, counting from 1, or 0 if there is none in time.
    unsigned long wait_for(const CData& flag) {
        for (unsigned long edge = 1; edge <= max_cycles_; ++edge) {
            fall();
            if (flag) return edge;
            rise();
        }
        return 0;
    }

    bool time_out() {
        std::puts("timeout");
        std::fflush(stdout);
        return false;
    }

    // The operands go with the valid flag, so a core that reads them late gives a wrong answer.
    void withdraw_request() {
        core_.request_valid = 0;
#define CLEAR(port) core_.port = {};
        REQUEST_FIELDS(CLEAR)
    }

    void fall() { half_cycle(0); }
    void rise() { half_cycle(1); }

    void half_cycle(CData level) {
        core_.clk = level;
        core_.eval();
#if VM_TRACE
        trace_.dump(context_.time());
        context_.timeInc(5);
#endif
    }

    const unsigned long max_cycles_;
    SingleThreadContext context_;
    Vcore core_{&context_};
#if VM_TRACE
    VerilatedVcdC trace_;
#endif
};

}  // namespace

// Some builds of Verilator's library want this older source of time, even though none calls it.
double sc_time_stamp() { return 0; }

int main(int argc, char** argv) {
    if (argc != 2 + VM_TRACE) {
        std::fprintf(stderr, "usage: %s MAX_CYCLES%s\n", argv[0], VM_TRACE ? " WAVEFORM" : "");
        return EXIT_FAILURE;
    }
    Bench bench(std::strtoul(argv[1], nullptr, 10), argv[2]);
    while (bench.serve()) {
    }
}
