"""The ends of the range of widths, and widths at which the circuit changes its shape."""

import pytest

from xgcd.model import MAX_WIDTH, MIN_WIDTH, Design
from xgcd.tb.lib.launch import run_bench
from xgcd.tb.lib.marks import short_name, slow
from xgcd.tb.pm.probes import locations

DEFAULT = [
    # The width fills its port, so `operand_bits` cannot be too large. δ has its fewest spare bits.
    Design(width=63, even=8, odd=8),
]
SLOW = [
    # The shifts take up the largest part of the word.
    Design(width=MIN_WIDTH, even=8, odd=8),
    Design(width=MIN_WIDTH + 1, even=2, odd=2),
    # The operands fill a whole number of segments, or leave one bit for the last.
    Design(width=32, even=4, odd=8),
    Design(width=65, even=8, odd=2),
    # The finisher's adder for x has gained a level, and those for the GCD and y have not.
    Design(width=267, even=2, odd=2),
    # The adder for 3·B has just gained a level, so the loop must wait longer for it.
    Design(width=271, even=8, odd=4, inverse_only=True),
    # All of the finisher's adders have just gained a level.
    Design(width=272, even=2, odd=4),
]
CASES = [*DEFAULT, *map(slow, SLOW)]


@pytest.mark.parametrize("design", CASES, ids=short_name)
@pytest.mark.parametrize("bench", ["pm.bench_lockstep", "gcd.bench_results"])
def test_width(bench, design):
    jobs = max(2, 400 // design.width)
    run_bench(f"xgcd.tb.{bench}", design, jobs=jobs, probes=locations(design))


@pytest.mark.slow
def test_streams_and_reset_with_the_deeper_adders():
    design = Design(width=272, even=8, odd=4)
    run_bench("xgcd.tb.gcd.bench_streams", design, jobs=1)


@pytest.mark.slow
def test_the_widest_core():
    design = Design(width=MAX_WIDTH, even=8, odd=4)
    run_bench("xgcd.tb.gcd.bench_results", design, jobs=1, random_power_up=False)
