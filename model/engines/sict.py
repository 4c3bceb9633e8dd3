"""The ``sict`` engine: Jin and Miyaji's algorithm, a digit at a time."""

from .. import bounds, sict
from ..contract import WIDTHS
from ..options import GcdOptions, Width
from .description import GcdDescription, never

DESCRIPTION = GcdDescription(
    summary="is the smallest",
    number=3,
    widths=WIDTHS,
    groups=(Width, GcdOptions),
    settle=lambda design: {"constant_time": True},
    tuning=None,
    no_bound=None,
    budget=lambda design: bounds.SICT,
    model=sict.run,
    has_montgomery=lambda design: design.inverse_only,
    has_ram=never,
    has_multipliers=never,
)
