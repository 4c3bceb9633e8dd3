"""The cocotb benches, on both kinds of core. A design's benches share one build."""

import pytest

from xgcd.host.sim.netlist import TOP
from xgcd.model import Design
from xgcd.rtl import verilog
from xgcd.tb.lib.launch import run_bench
from xgcd.tb.lib.names import short_name
from xgcd.tb.sict.probes import rings
from xgcd.tb.sict.short_budget import short_budget


def cores(*widths, slow=False):
    """An inverter of the first width, a core with both coefficients of the second, and so on."""
    for position, width in enumerate(widths):
        design = Design(engine="sict", width=width, inverse_only=position % 2 == 0)
        yield pytest.param(design, marks=[pytest.mark.slow] * slow, id=short_name(design))


def run(bench, design, jobs):
    run_bench(f"xgcd.tb.{bench}", design, jobs=jobs, probes=rings(design).values())


# At these widths the numbers fill their digits, so a ring has no bit to spare.
TIGHT = [*cores(10, 9)]
# A ring has three bits to spare; `operand_bits` cannot be too large; the digits have just grown.
OTHERS = [*cores(11, 15, 31, 18, 79, 78, slow=True)]


@pytest.mark.parametrize("design", TIGHT + OTHERS)
@pytest.mark.parametrize("bench", ["gcd.bench_results", "sict.bench_lockstep"])
def test_results(bench, design):
    run(bench, design, jobs=max(2, 80 // design.width))


@pytest.mark.parametrize("design", [TIGHT[0], *cores(79, 9, slow=True)])
def test_streams(design):
    run("gcd.bench_streams", design, jobs=1)


@pytest.mark.parametrize("design", [*cores(10), *cores(13, 12, slow=True)])
def test_a_job_that_runs_out_of_iterations_is_flagged(design):
    with short_budget():
        text = verilog(design, top=TOP)
    run_bench("xgcd.tb.sict.bench_short_budget", design, jobs=4, verilog=text)
