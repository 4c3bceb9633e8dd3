"""Narrow plus-minus designs that cover the factors and the options."""

from itertools import product

from ...model import Design
from ...model.engines.pm import FACTORS

OPTIONS = ("constant_time", "inverse_only", "late_selects", "precomputed_control")

#: Each pair of factors once, and each two options in all four of their combinations. The widths
#: lie on both sides of 16 bits, where the adders around the loop become segmented.
SAMPLE = (
    Design(width=13, even=2, odd=2),
    Design(width=17, even=4, odd=2, inverse_only=True, late_selects=False),
    Design(width=16, even=8, odd=2, precomputed_control=False),
    Design(width=19, even=2, odd=4, constant_time=True),
    Design(width=15, even=4, odd=4, constant_time=True, inverse_only=True),
    Design(width=20, even=8, odd=4),
    Design(width=14, even=2, odd=8, inverse_only=True, precomputed_control=False),
    Design(
        width=18, even=4, odd=8, constant_time=True, late_selects=False, precomputed_control=False
    ),
    Design(width=21, even=8, odd=8, late_selects=False),
)


def every_design(width: int) -> list[Design]:
    """All combinations of factors and options that can be built."""
    return [
        Design(
            width=width,
            even=even,
            odd=odd,
            constant_time=constant_time,
            inverse_only=inverse_only,
            late_selects=late_selects,
            precomputed_control=precomputed_control,
        )
        for even, odd in product(FACTORS, repeat=2)
        for constant_time, inverse_only, late_selects, precomputed_control in product(
            (False, True), repeat=len(OPTIONS)
        )
        if odd != 2 or not constant_time
    ]
