"""The latency that the engine promises. The oracle holds every simulated job to that promise."""

import pytest

from xgcd.model import Design
from xgcd.model.bounds import BOUNDS
from xgcd.tb.lib.latency import promised_cycles


@pytest.mark.parametrize(("even", "odd"), BOUNDS)
@pytest.mark.parametrize("inverse_only", [False, True])
def test_at_most_24_cycles_lie_outside_the_loop_at_255_bits(even, odd, inverse_only):
    design = Design(width=255, even=even, odd=odd, inverse_only=inverse_only)
    for iterations, [cycles] in enumerate(promised_cycles(design)):
        assert 0 < cycles - iterations <= 24
