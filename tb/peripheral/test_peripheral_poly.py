"""The polynomial inverter on each bus: its Verilog passes Verilator's lint, and its benches."""

from functools import cache

import pytest

from xgcd.model import Design, DesignError
from xgcd.rtl import verilog
from xgcd.tb.lib.marks import slow
from xgcd.tb.lib.verilog import memories
from xgcd.tb.peripheral.launch import run_benches
from xgcd.tb.peripheral.poly_device import rams

# The ring, the lanes, the steps of a pass and the bus.
QUICK = [
    ("5:x^3-x-1", 2, 1, "wishbone"),  # Rows in RAM, and a ROM.
    ("2:x^4+x^3+x+1", 8, 1, "axi4-lite"),  # Rows in registers, and a port with no spare value.
    ("3:x^3+x+1", 1, 1, "apb"),  # The longest clearing, and the longest gaps in the result.
]
OTHERS = [
    ("7:x^5-x-1", 1, 1, "axi4-lite"),
    ("7:x^5-x-1", 3, 1, "apb"),
    ("4591:x^8+2x^3-5", 7, 1, "apb"),
    ("17:x^2+1", 4, 1, "wishbone"),  # A row is one word.
    ("3:x^7-x-1", 14, 1, "wishbone"),
    ("3:x^2-x-1", 4, 1, "apb"),
    ("3:x^9-x-1", 7, 1, "axi4-lite"),
    ("2:x^7+1", 3, 1, "wishbone"),
    ("2:x^9+1", 6, 3, "wishbone"),  # A chain, whose leading zero needs a word more.
    ("3:x^4-x-1", 8, 8, "apb"),
]


def cases(*more):
    return [*QUICK, *(slow(*case) for case in (*OTHERS, *more))]


@cache
def generate(ring, lanes, steps, bus):
    design = Design(engine="poly", ring=ring, lanes=lanes, pass_steps=steps)
    return design, verilog(design, bus=bus)


@pytest.mark.parametrize(("ring", "lanes", "steps", "bus"), cases())
def test_benches(ring, lanes, steps, bus):
    design, text = generate(ring, lanes, steps, bus)
    assert "polynomial inversion peripheral" in text and "0x004C   1 RESULT\n" in text
    assert set(memories(text)) == set(rams(design))
    jobs = 1 if (ring, lanes, steps, bus) in QUICK else 3
    benches = ["poly", "poly_wipe"]
    run_benches(benches, design, bus, debug=False, jobs=jobs, text=text)


@pytest.mark.parametrize(
    ("ring", "lanes", "steps", "bus"),
    cases(("sntrup761-rq", 0, 1, "axi4-lite"), ("sntrup761-r3", 0, 1, "apb")),
)
def test_verilator_finds_nothing_to_warn_of(lint, ring, lanes, steps, bus):
    lint(generate(ring, lanes, steps, bus)[1])


@pytest.mark.parametrize(("ring", "lanes", "steps", "bus"), cases())
def test_yosys_finds_no_loop_and_no_latch(tool, ring, lanes, steps, bus):
    script = "read_verilog core.v; proc; flatten; check -assert; select -assert-none t:$*latch*"
    tool(generate(ring, lanes, steps, bus)[1], "yosys", "-q", "-p", script)


def test_the_debug_mode_is_refused():
    with pytest.raises(DesignError, match="the poly engine has no debug mode"):
        verilog(Design(engine="poly", ring="3:x^3+x+1"), bus="apb", debug=True)


def test_a_job_that_cycles_cannot_count_is_refused():
    with pytest.raises(DesignError, match="needs more lanes than 1"):
        verilog(Design(engine="poly", ring="2:x^40000+1", lanes=1), bus="apb")
