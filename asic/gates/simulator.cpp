// An event-driven simulator of gates with delays, which counts each net's activity: simulator FILE
//
// A gate is known by the net that it drives. Its delays are inertial, as in Verilog: a pulse that
// is shorter than the delay does not pass. Every cycle runs until it is quiet, so a path that is
// longer than the period still gives the right value. Times are in ps, and numbers are decimal.
//
// FILE holds, with a count before each list:
//     the number of nets, the period, the time at which inputs change, the clock's net
//     the inputs' nets, and then the outputs'
//     the gates: net, 1 for a flip-flop, truth table, and a list of net, fall delay, rise delay
//
// Each line of standard input gets one in reply:
//     run CYCLES NET COUNTED INPUTS    The cycles that were run, and the outputs. It stops after
//                                      the first that leaves NET high. A bit is a character.
//     report                           Each net's toggles and time high in the counted cycles.

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <random>
#include <string>
#include <vector>

namespace {

using Index = std::uint32_t;
using Time = std::int32_t;

constexpr Time kNever = -1;
constexpr Time kLongestPath = 4'000'000;  // Beyond this, a loop of gates is oscillating.
constexpr Index kAlwaysHigh = 1;
constexpr unsigned kClockPin = 1, kDataPin = 2;  // Of a flip-flop, as masks.

struct Load {
    Index gate;
    unsigned pin;   // as a mask
    Time delay[2];  // by the output's new value
};

struct Net {
    std::uint64_t table = 0;
    Time due = kNever;  // When its value will flip.
    std::uint8_t pins = 0;
    bool value = false;
    bool is_flip_flop = false;
    std::int64_t toggles = 0;
    std::int64_t time_high = 0;  // Less the present time, while it is high.
};

template <typename T>
T take(std::istream& text) {
    T value{};
    text >> value;
    return value;
}

std::vector<Index> take_nets(std::istream& text) {
    std::vector<Index> nets(take<Index>(text));
    for (Index& net : nets) text >> net;
    return nets;
}

class Circuit {
public:
    explicit Circuit(std::istream& text) : nets_(take<Index>(text)), loads_(nets_.size()) {
        text >> period_ >> input_time_ >> clock_;
        inputs_ = take_nets(text);
        outputs_ = take_nets(text);
        std::mt19937 power_up;  // Nothing may depend on what the flip-flops start with.
        for (auto gates = take<Index>(text); gates--;) {
            const auto gate = take<Index>(text);
            Net& net = nets_.at(gate);
            text >> net.is_flip_flop >> net.table;
            for (unsigned pin = 0, pins = take<unsigned>(text); pin < pins; ++pin) {
                auto& loads = loads_.at(take<Index>(text));
                loads.push_back({gate, 1u << pin, {take<Time>(text), take<Time>(text)}});
            }
            aim(gate, (net.is_flip_flop ? power_up() : net.table) & 1, 0);
        }
        aim(kAlwaysHigh, true, 0);
        settle(0);
    }

    void run(std::istream& command, std::ostream& reply) {
        const auto limit = take<std::uint64_t>(command);
        const Net& awaited = nets_.at(take<Index>(command));
        count(take<bool>(command));
        const auto bits = take<std::string>(command);
        for (Index at = 0; at < inputs_.size(); ++at)
            aim(inputs_[at], bits.at(at) == '1', input_time_);

        std::uint64_t cycles = 0;
        do cycle();
        while (++cycles < limit && !awaited.value);
        reply << cycles << ' ';
        for (Index net : outputs_) reply << nets_[net].value;
    }

    void report(std::ostream& reply) {
        count(false);
        for (const Net& net : nets_) reply << net.toggles << ' ' << net.time_high << ' ';
    }

private:
    // From a rising edge to just before the next.
    void cycle() {
        aim(clock_, true, 0);
        settle(0);
        aim(clock_, false, 0);
        settle(period_ / 2);
        now_ += period_;
    }

    void count(bool counting) {
        if (counting == counting_) return;
        counting_ = counting;
        for (Net& net : nets_)
            if (net.value) net.time_high += counting ? -now_ : now_;
    }

    // Sends a net towards a value. A flip that is already on its way keeps its time, or is undone.
    void aim(Index index, bool value, Time time) {
        Net& net = nets_[index];
        if (value == net.value) {
            net.due = kNever;
        } else if (net.due == kNever) {
            if (time > kLongestPath) {
                std::cerr << "the netlist does not settle\n";
                std::exit(EXIT_FAILURE);
            }
            if (time >= static_cast<Time>(agenda_.size())) agenda_.resize(time + 1);
            agenda_[net.due = time].push_back(index);
            last_ = std::max(last_, time);
        }
    }

    // Works through the agenda, whose times count from this far into the cycle.
    void settle(Time offset) {
        for (Time time = 0; time <= last_; ++time) {
            // A flip may add to this very list, and may move it.
            for (std::size_t at = 0; at < agenda_[time].size(); ++at)
                if (const Index index = agenda_[time][at]; nets_[index].due == time)
                    flip(index, time, now_ + std::min(offset + time, period_));
            agenda_[time].clear();
        }
        last_ = kNever;
    }

    void flip(Index index, Time time, std::int64_t moment) {
        Net& net = nets_[index];
        net.due = kNever;
        net.value = !net.value;
        if (counting_) {
            ++net.toggles;
            net.time_high += net.value ? -moment : moment;
        }
        for (const Load& load : loads_[index]) {
            Net& gate = nets_[load.gate];
            gate.pins ^= load.pin;
            if (gate.is_flip_flop && !(load.pin == kClockPin && net.value)) continue;
            const bool value =
                gate.is_flip_flop ? gate.pins & kDataPin : gate.table >> gate.pins & 1;
            aim(load.gate, value, time + load.delay[value]);
        }
    }

    std::vector<Net> nets_;
    std::vector<std::vector<Load>> loads_;
    std::vector<Index> inputs_, outputs_;
    Index clock_ = 0;
    Time period_ = 0, input_time_ = 0;

    std::vector<std::vector<Index>> agenda_;  // The nets that may flip at each time.
    Time last_ = kNever;
    std::int64_t now_ = 0;
    bool counting_ = false;
};

}  // namespace

// Some builds of Verilator's library want this, even though nothing calls it.
double sc_time_stamp() { return 0; }

int main(int argc, char** argv) {
    std::ios::sync_with_stdio(false);
    std::ifstream file(argc == 2 ? argv[1] : "");
    file.exceptions(std::ios::failbit);
    Circuit circuit(file);
    for (std::string command; std::cin >> command; std::cout << std::endl) {
        if (command == "run")
            circuit.run(std::cin, std::cout);
        else
            circuit.report(std::cout);
    }
}
