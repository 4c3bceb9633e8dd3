"""``sict`` is shift registers, and adders in which a carry crosses a whole digit."""

from math import log2

from ....model import Design
from ....rtl.sict.serial import DigitFormat
from ..targets import Technology
from . import Costs, no_blocks


def _area_terms(design: Design, target: Technology) -> list[float]:
    number = DigitFormat.of(design)
    return [1, number.digit_bits, number.bits, 0 if design.inverse_only else number.bits]


def _period_terms(design: Design, target: Technology) -> list[float]:
    places = DigitFormat.of(design).digit_bits
    return [1, log2(places), places]


COSTS = Costs(
    tunings=lambda target: [{}],
    area_terms=_area_terms,
    period_terms=_period_terms,
    blocks=no_blocks,
)
