"""The cocotb benches, over the jump engine's options. A design's benches share one build."""

import pytest

from xgcd.model import Design
from xgcd.tb.lib.launch import run_bench
from xgcd.tb.lib.marks import short_name

OPTIONS = {"with_scale": True, "with_step_count": True, "with_raw_state": True}
INVERTER = {"constant_time": True, "inverse_only": True}


def core(width, steps, spacing, *, slow=True, **options):
    design = Design(engine="jump", width=width, steps=steps, carry_spacing=spacing, **options)
    return pytest.param(design, marks=[pytest.mark.slow] * slow, id=short_name(design))


DESIGNS = [
    core(21, 3, 3, slow=False, **OPTIONS),
    core(17, 4, 5, slow=False, **INVERTER),
    core(19, 2, 4, self_check=True, **OPTIONS),
    core(8, 1, 1),  # A borrow at every place.
    core(8, 8, 8),  # More steps than a digit has room for.
    core(15, 2, 2, inverse_only=True),  # `operand_bits` cannot be too large.
    core(16, 1, 4, **INVERTER, **OPTIONS),
    core(33, 5, 32, constant_time=True, with_step_count=True),
    core(31, 6, 1, with_raw_state=True),
    core(40, 7, 6, inverse_only=True, with_scale=True),
    core(131, 2, 12),  # Several copies of the select lines.
    core(29, 3, 9, slow=False, carry_chains=True, **INVERTER),  # No gap between the carries.
    core(8, 4, 32, carry_chains=True),  # Too narrow to cut a chain.
    core(45, 8, 19, carry_chains=True, **OPTIONS),  # The most adders.
    core(20, 4, 5, slow=False, modulus=1_000_001, constant_time=True),  # Four bits of k in a slot.
    core(61, 3, 12, modulus=2**61 - 1, **OPTIONS),
    core(33, 7, 17, modulus=5**14, carry_chains=True),
    core(8, 1, 2, modulus=3),  # Row 0 has only the reducer's multiples.
]


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("bench", ["gcd.bench_results", "gcd.bench_streams", "jump.bench_lockstep"])
def test_bench(bench, design):
    run_bench(f"xgcd.tb.{bench}", design, jobs=2 if "streams" in bench else 6)
