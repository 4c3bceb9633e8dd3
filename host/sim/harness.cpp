// Runs requests through a Verilated core: harness MAX_CYCLES [WAVEFORM.vcd]
//
// A line is one transfer. On standard input it holds the number of result transfers to wait for
// after this one, which is 0 until a job's last, and then the request's fields. On standard output
// it holds the cycles since the transfer before it and then the result's fields, or the word
// "timeout". Numbers are unsigned hexadecimal.
// The generated fields.h lists the ports, as the macros REQUEST_FIELDS and RESULT_FIELDS.
//
// Its PROGRESS_PORT points to the 64-bit port that counts while a job runs, or is null. Each change
// of that gives the core another MAX_CYCLES. At most ten times a second, a line "progress COUNT"
// reports one, or without such a port the cycles that a result has been waited for.
//
// If the waveform cannot be written, the last line is "unwritable ERRNO".

#include <cerrno>
#include <chrono>
#include <cinttypes>
#include <csignal>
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

// Watches the progress port, if there is one.
class Progress {
public:
    explicit Progress(const QData* port) : port_(port) {}

    // Takes the present count as known. The next change is reported, however soon it comes.
    void start() {
        if (!port_) return;
        seen_ = *port_;
        due_ = Clock::now();
    }

    // Whether the count has changed since the last look. The clock is read only if it has.
    bool advanced() {
        if (!port_ || *port_ == seen_) return false;
        seen_ = *port_;
        report(seen_);
        return true;
    }

    // Without a port, the cycles stand in for it. They are too many to read the clock for each.
    void waited(std::uint64_t cycles) {
        if (!port_ && cycles % 1024 == 0) report(cycles);
    }

private:
    using Clock = std::chrono::steady_clock;

    void report(std::uint64_t count) {
        if (const auto now = Clock::now(); now >= due_) {
            due_ = now + std::chrono::milliseconds(100);
            // If nobody reads this any more, SIGPIPE ends a job that might have run for days.
            std::printf("progress %" PRIx64 "\n", count);
            std::fflush(stdout);
        }
    }

    const QData* const port_;
    std::uint64_t seen_ = 0;
    Clock::time_point due_;
};

// Left to itself, a context starts a thread for each processor.
struct SingleThreadContext : VerilatedContext {
    SingleThreadContext() { threads(1); }
};

#if VM_TRACE
// Ends the program if it cannot write. Verilator's own handler would wait for a lock that it holds.
class WaveformFile : public VerilatedVcdFile {
public:
    bool open(const std::string& name) override {
        std::signal(SIGXFSZ, SIG_IGN);  // A limit on the size of files is then an error like others.
        if (!VerilatedVcdFile::open(name)) give_up();
        return true;
    }

    ssize_t write(const char* bytes, ssize_t count) override {
        const ssize_t written = VerilatedVcdFile::write(bytes, count);
        if (written < 0 && errno != EAGAIN && errno != EINTR) give_up();
        return written;
    }

private:
    [[noreturn]] static void give_up() {
        std::printf("unwritable %x\n", static_cast<unsigned>(errno));
        std::fflush(stdout);
        std::_Exit(EXIT_FAILURE);
    }
};
#endif

class Bench {
public:
    Bench(std::uint64_t max_cycles, [[maybe_unused]] const char* waveform)
        : max_cycles_(max_cycles), progress_(PROGRESS_PORT(core_)) {
#if VM_TRACE
        context_.traceEverOn(true);
        core_.trace(&trace_, 99);
        trace_.open(waveform);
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

    // Makes the next request transfer, and the result transfers that follow it. False at the end
    // of the input.
    bool serve() {
        std::uint64_t results = 0;
        if (!read(results)) return false;
#define READ(port) if (!read(core_.port)) return false;
        REQUEST_FIELDS(READ)
        core_.request_valid = 1;
        if (!wait_for(core_.request_ready)) return time_out();
        rise();
        withdraw_request();

        while (results--) {
            const std::uint64_t cycles = wait_for(core_.result_valid);
            if (!cycles) return time_out();
            std::printf("%" PRIx64, cycles);
#define WRITE(port) write(core_.port);
            RESULT_FIELDS(WRITE)
            std::putchar('\n');
            if (!results) std::fflush(stdout);
            rise();
        }
        return true;
    }

private:
    // Stops just before the first rising edge at which the flag is high. Returns that edge's
    // number, counting from 1, or 0 if there is none in time.
    std::uint64_t wait_for(const CData& flag) {
        progress_.start();
        for (std::uint64_t edge = 1, deadline = max_cycles_; edge <= deadline; ++edge) {
            fall();
            if (flag) return edge;
            if (progress_.advanced()) deadline = edge + max_cycles_;
            if (!core_.request_valid) progress_.waited(edge);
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

    const std::uint64_t max_cycles_;
    SingleThreadContext context_;
    Vcore core_{&context_};
    Progress progress_;
#if VM_TRACE
    WaveformFile file_;
    VerilatedVcdC trace_{&file_};
#endif
};

}  // namespace

// Some builds of Verilator's library want this older source of time, even though none calls it.
double sc_time_stamp() { return 0; }

int main(int argc, char** argv) {
    if (argc != 2 + VM_TRACE) {
        const char* waveform = VM_TRACE ? " WAVEFORM" : "";
        std::fprintf(stderr, "usage: %s MAX_CYCLES%s\n", argv[0], waveform);
        return EXIT_FAILURE;
    }
    Bench bench(std::strtoull(argv[1], nullptr, 10), argv[2]);
    while (bench.serve()) {
    }
}
