"""The squarer on each bus: its Verilog passes Verilator's lint, and its benches."""

from functools import cache

import pytest

from xgcd.model import Design
from xgcd.rtl import verilog
from xgcd.tb.lib.marks import slow
from xgcd.tb.peripheral.launch import run_benches

# The width, the bus and the debug mode. At 67 bits every window has spare bits.
QUICK = (64, "apb", False)
OTHERS = [(67, "axi4-lite", False), (64, "wishbone", True)]


@cache
def generate(width, bus, debug):
    design = Design(engine="vdf", width=width)
    return design, verilog(design, bus=bus, debug=debug)


@pytest.mark.parametrize(
    ("width", "bus", "debug", "jobs"),
    [(*QUICK, 1), *(slow(*case, 3) for case in OTHERS)],
)
def test_benches(width, bus, debug, jobs):
    design, text = generate(width, bus, debug)
    assert "class-group squaring peripheral" in text and "0x0048   2 PROGRESS\n" in text
    run_benches(["vdf", *["vdf_debug"] * debug], design, bus, debug=debug, jobs=jobs, text=text)


@pytest.mark.slow
@pytest.mark.parametrize(("width", "bus", "debug"), [QUICK, *OTHERS])
def test_verilator_finds_nothing_to_warn_of(lint, width, bus, debug):
    lint(generate(width, bus, debug)[1])
