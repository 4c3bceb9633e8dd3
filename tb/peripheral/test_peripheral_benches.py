"""The cocotb benches, over the engines and buses. A design's benches share one simulator."""

from dataclasses import replace

import pytest

from xgcd.model import MAX_WIDTH, Design
from xgcd.rtl import BUSES
from xgcd.tb.lib.facts import INTEGER_ENGINES
from xgcd.tb.lib.marks import short_name
from xgcd.tb.peripheral.launch import run_benches

OPTIONS = {"with_scale": True, "with_step_count": True, "with_raw_state": True}
INVERTER = {"constant_time": True, "inverse_only": True}
EVERYWHERE = ["map", "jobs", "busy", "interrupt", "wipe", "calls", "closed_calls"]


def case(design, bus, *extra, debug=True, slow=True):
    debug &= design.has_debug
    benches = [*EVERYWHERE, *["debug"] * debug, *["axi4_lite"] * (bus == "axi4-lite"), *extra]
    benches += ["ram" if design.has_ram else "kept_calls"]
    benches += ["built_in"] * bool(design.modulus)
    name = "-".join([short_name(design), bus, *["debug"] * debug])
    jobs = 2 if slow else 1
    return pytest.param(design, bus, debug, benches, jobs, marks=[pytest.mark.slow] * slow, id=name)


# One word is just enough for y at 31 bits, and for the operands at 32.
JUMP = Design(engine="jump", width=31, steps=2, **OPTIONS)
PLUS_MINUS = Design(width=32, even=2, odd=4)
SHORT_ITERATION = Design(engine="sict", width=13, inverse_only=True)
# It has no constant time, and its final reduction's time depends on the operands.
NO_BOUND = Design(width=33, even=2, odd=2, inverse_only=True)

# Its last word has one limb, and part of another that it has no room for.
LIMB = Design(engine="limb", width=40, with_scale=True)

# A sparse multiple of 3 in two words, the lower of which is an odd modulus too.
BUILT_IN = Design(engine="jump", modulus=2**33 + 13, steps=2, with_scale=True)

QUICK = {
    JUMP: "axi4-lite",
    PLUS_MINUS: "wishbone",
    SHORT_ITERATION: "apb",
    LIMB: "apb",
    BUILT_IN: "wishbone",
}
CASES = [
    *(case(design, bus, slow=False) for design, bus in QUICK.items()),
    # Every engine with its usual options, which is the quick case of one that has none above.
    *(
        case(Design(engine=name, width=32), "wishbone", slow=any(d.engine == name for d in QUICK))
        for name in INTEGER_ENGINES
    ),
    case(NO_BOUND, "apb", "sweep", "bare_core", debug=False, slow=False),
    *(
        case(design, bus, "sweep", "bare_core", debug=False)
        for design, done in QUICK.items()
        for bus in BUSES
        if bus not in (done, "spi")  # That is too slow for these, and has a file of its own.
    ),
    case(Design(engine="jump", width=64, steps=4, carry_spacing=3), "wishbone"),
    case(Design(engine="jump", width=70, steps=3, **INVERTER), "apb", "sweep"),
    case(Design(engine="jump", width=72, steps=2, with_scale=True), "wishbone", debug=False),
    case(Design(engine="jump", width=62, steps=1, constant_time=True, **OPTIONS), "apb"),
    case(Design(engine="jump", modulus=3, width=20, steps=1, with_scale=True), "apb"),
    case(Design(engine="jump", modulus=2**61 - 1, steps=3, **INVERTER, **OPTIONS), "axi4-lite"),
    case(Design(width=15, even=4, odd=8, inverse_only=True), "wishbone"),
    case(Design(width=16, even=8, odd=8, precomputed_control=False), "apb"),
    case(Design(width=65, even=8, odd=4, **INVERTER), "axi4-lite"),
    case(Design(width=20, even=8, odd=2), "wishbone", "bare_core"),
    case(Design(engine="sict", width=8), "axi4-lite"),
    case(Design(engine="sict", width=33, inverse_only=True), "apb"),
    case(Design(engine="limb", width=8, multipliers=4), "axi4-lite"),
    case(Design(engine="limb", width=96, multipliers=22, with_scale=True), "wishbone"),
]


@pytest.mark.parametrize(("design", "bus", "debug", "benches", "jobs"), CASES)
def test_benches(design, bus, debug, benches, jobs):
    run_benches(benches, design, bus, debug=debug, jobs=jobs)


@pytest.mark.slow
@pytest.mark.parametrize("bus", [bus for bus in BUSES if bus != "spi"])
def test_the_self_check(bus):
    """The others compare all that the bus sees around a write, or scramble many flip-flops."""
    debug = bus == "apb"
    benches = ["self_check", "jobs", "interrupt", *["debug"] * debug]
    benches += ["axi4_lite"] * (bus == "axi4-lite")
    run_benches(benches, replace(JUMP, self_check=True), bus, debug=debug, jobs=1)


@pytest.mark.slow
def test_pauses_after_the_longest_wait_for_a_triple():
    design = Design(width=271, even=8, odd=2, late_selects=False, inverse_only=True)
    run_benches(["debug"], design, "apb", debug=True, jobs=1)


@pytest.mark.slow
def test_the_widest_peripheral():
    # Both of these check full-width jobs too.
    design = Design(width=MAX_WIDTH, even=2, odd=4, late_selects=False)
    run_benches(["map", "sweep"], design, "apb", debug=True, jobs=1, random_power_up=False)
