"""The cocotb benches, on both kinds of core. A design's benches share one build."""

import pytest

from xgcd.model import Design
from xgcd.tb.gcd.short_budget import run_short_of_iterations
from xgcd.tb.lib.launch import run_bench
from xgcd.tb.lib.marks import short_name


def cores(*widths, slow=False):
    """An inverter of the first width, a core with both coefficients of the second, and so on."""
    for position, width in enumerate(widths):
        design = Design(engine="sict", width=width, inverse_only=position % 2 == 0)
        yield pytest.param(design, marks=[pytest.mark.slow] * slow, id=short_name(design))


# At these widths the numbers fill their digits, so a ring has no bit to spare.
TIGHT = [*cores(10, 9)]
# A ring has three bits to spare; `operand_bits` cannot be too large; the digits have just grown.
OTHERS = [*cores(11, 15, 31, 18, 79, 78, slow=True)]


@pytest.mark.parametrize("design", TIGHT + OTHERS)
@pytest.mark.parametrize("bench", ["gcd.bench_results", "sict.bench_lockstep"])
def test_results(bench, design):
    run_bench(f"xgcd.tb.{bench}", design, jobs=max(2, 80 // design.width))


@pytest.mark.parametrize("design", [TIGHT[0], *cores(79, 9, slow=True)])
def test_streams(design):
    run_bench("xgcd.tb.gcd.bench_streams", design, jobs=1)


@pytest.mark.parametrize("design", [*cores(10), *cores(13, 12, slow=True)])
def test_a_job_that_runs_out_of_iterations_is_flagged(design):
    run_short_of_iterations(design, jobs=4)
