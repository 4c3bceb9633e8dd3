"""The ``pm`` engine: the plus-minus algorithm, at one iteration per clock."""

from dataclasses import dataclass

from .. import bounds, pm
from ..contract import WIDTHS
from ..options import GcdOptions, Width, option
from .description import GcdDescription, NoBound, Tuning, never

FACTORS = (2, 4, 8)
_DIVIDES = "the largest factor that an iteration divides out of"


@dataclass(frozen=True, kw_only=True)
class PmFactors:
    """The choice of algorithm."""

    even: int = option(
        4, f"{_DIVIDES} an even value", values=FACTORS, noun="the even factor", sweep=FACTORS
    )
    odd: int = option(
        4,
        f"{_DIVIDES} the sum or difference of odd ones",
        values=FACTORS,
        noun="the odd factor",
        sweep=(4, 8),
    )


@dataclass(frozen=True, kw_only=True)
class PmSwitches:
    """Late selects compute every branch, then choose. Precomputed control chooses a cycle early."""

    late_selects: bool = option(
        True, "share adders: less area, a longer period", noun="no late selects"
    )
    precomputed_control: bool = option(
        True,
        "choose each branch in its own cycle: fewer registers, a longer period",
        noun="no precomputed control",
    )


DESCRIPTION = GcdDescription(
    summary="is the published design",
    number=1,
    widths=WIDTHS,
    groups=(Width, GcdOptions, PmFactors, PmSwitches),
    settle=lambda design: {},
    tuning=Tuning(
        lambda d: f"factors ({d.even}, {d.odd})", "({even}, {odd})", "(even, odd) factors"
    ),
    no_bound=NoBound(
        {"odd": 2},
        "constant time needs odd factor 4 or 8: no iteration bound is known for factor 2",
    ),
    budget=lambda d: bounds.BOUNDS[d.even, d.odd] if d.has_bound else bounds.WATCHDOG,
    model=pm.run,
    has_montgomery=never,
    has_ram=never,
    has_multipliers=never,
)
