"""The ``limb`` engine: numbers in RAM, which stream through multipliers."""

from dataclasses import dataclass, replace

from .. import bounds
from ..contract import WIDTHS
from ..limb import core
from ..limb.schedule import ARRANGEMENTS, LIMB_BITS
from ..options import GcdOptions, Scaling, Width, listed, option
from .description import GcdDescription, Tuning, never

#: More than any arrangement uses, so that a user can give all that a part has.
MAX_MULTIPLIERS = 9999


@dataclass(frozen=True, kw_only=True)
class LimbOptions:
    """The multipliers change no result, only the cycles."""

    multipliers: int = option(
        12,
        f"the most multipliers to use (it uses {listed(ARRANGEMENTS)})",
        values=range(min(ARRANGEMENTS), MAX_MULTIPLIERS + 1),
        sweep=(4, 12),
    )


def _settle(design: LimbOptions) -> dict[str, object]:
    """``multipliers`` becomes the number that is used, so that equal cores are equal."""
    used = max(count for count in ARRANGEMENTS if count <= design.multipliers)
    return {"multipliers": used, "constant_time": True, "inverse_only": True}


DESCRIPTION = GcdDescription(
    summary="inverts wide numbers in an FPGA's RAM and multipliers",
    number=6,
    widths=WIDTHS,
    groups=(Width, GcdOptions, Scaling, LimbOptions),
    settle=_settle,
    tuning=Tuning(lambda d: f"{d.multipliers} multipliers", "{multipliers}", "multipliers"),
    no_bound=None,
    budget=lambda design: replace(bounds.DIVSTEPS, cost=bounds.DIVSTEPS.cost * LIMB_BITS),
    model=core.run,
    has_montgomery=never,
    has_ram=lambda design: True,
    has_multipliers=lambda design: True,
)
