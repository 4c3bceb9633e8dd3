"""Every pair of operands at 8 bits, through the compiled harness."""

from itertools import product

import pytest

from xgcd.model import Design, Request
from xgcd.model.engines.jump import MAX_STEPS
from xgcd.model.engines.pm import FACTORS
from xgcd.tb.lib.bulk import check_all
from xgcd.tb.lib.names import short_name

WIDTH = 8


def designs():
    """Each pair of factors with both coefficients, and each odd factor as a small inverter.

    Then each count of steps, with both coefficients if it is even.
    """
    for even, odd in product(FACTORS, repeat=2):
        yield Design(width=WIDTH, even=even, odd=odd)
    for factor in FACTORS:
        yield Design(
            width=WIDTH,
            even=factor,
            odd=factor,
            constant_time=factor != 2,
            inverse_only=True,
            late_selects=False,
            precomputed_control=False,
        )
    for steps in range(1, MAX_STEPS + 1):
        small = {"constant_time": True, "inverse_only": True} if steps % 2 else {}
        yield Design(engine="jump", width=WIDTH, steps=steps, carry_spacing=1 + steps % 3, **small)


def requests(design):
    """All operands at full width. Then each narrower job, up to one bit too wide, in fixed time."""
    for a, b in product(range(2**WIDTH), repeat=2):
        yield Request(a, b)
    for bits in range(1, WIDTH - 2):
        for a, b in product(range(2 ** (bits + 1)), repeat=2):
            yield Request(a, b, constant_time=design.has_mode, operand_bits=bits)


@pytest.mark.slow
@pytest.mark.parametrize("design", list(designs()), ids=short_name)
def test_all_operands(design):
    check_all(design, requests(design))
