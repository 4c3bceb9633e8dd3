"""The polynomial engine's cocotb bench."""

import pytest

from xgcd.model import Design
from xgcd.tb.lib.launch import run_bench
from xgcd.tb.lib.marks import slow


@pytest.mark.parametrize(
    ("ring", "lanes", "steps", "jobs"),
    [
        ("3:x^7-x-1", 14, 1, 6),  # Rows in registers.
        ("7:x^8+3x^5-1", 3, 1, 2),  # Rows in RAM, with multipliers and a gap to skip.
        ("3:x^10-x-1", 3, 3, 2),  # A chain of steps.
        slow("2:x^13+1", 26, 1, 30),
        slow("2:x^13+1", 1, 1, 10),
        slow("2:x^13+1", 8, 4, 10),
        slow("3:x^5-1", 10, 10, 20),
        slow("3:x^12-1", 8, 1, 20),
        slow("4591:x^11-x-1", 22, 1, 10),
        slow("32749:x^2+1", 1, 1, 30),
    ],
)
def test_streams(ring, lanes, steps, jobs):
    design = Design(engine="poly", ring=ring, lanes=lanes, pass_steps=steps)
    run_bench("xgcd.tb.poly.bench_poly_streams", design, jobs=jobs)
