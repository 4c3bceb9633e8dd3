"""The latency that the engine promises. The oracle holds every simulated job to that promise."""

import pytest

from xgcd.model import Design
from xgcd.model.bounds import BOUNDS, budget
from xgcd.rtl import make_engine


@pytest.mark.parametrize(("even", "odd"), BOUNDS)
@pytest.mark.parametrize("inverse_only", [False, True])
def test_at_most_24_cycles_lie_outside_the_loop_at_255_bits(even, odd, inverse_only):
    design = Design(width=255, even=even, odd=odd, inverse_only=inverse_only)
    engine, worst = make_engine(design), budget(design).iterations(design.width)
    for iterations in range(worst + 1):
        [cycles] = engine.cycles(iterations)
        assert 0 < cycles - iterations <= 24
    assert engine.max_cycles == cycles
