"""The ``poly`` engine: it inverts polynomials, in constant time."""

from dataclasses import dataclass

from ..jobs import POLY
from ..options import DesignError, check_number, option
from ..poly import Ring, RingError, core, schedule
from .description import Description, Tuning

#: The most lanes of a core whose prime is 2 or 3, and of one that needs multipliers.
MAX_LOGIC_LANES, MAX_MULTIPLIER_LANES = 4096, 256


@dataclass(frozen=True, kw_only=True)
class PolyOptions:
    """A core's size follows from its ring. With 0 lanes it gets that ring's usual number."""

    ring: str = option(
        "",
        "a ring like sntrup761-rq, or a prime and a modulus: 7:x^5-x-1",
        parse=lambda text: str(Ring.parse(text)),
    )
    lanes: int = option(0, "the coefficients that one clock works on")


def _settle(design: PolyOptions) -> dict[str, object]:
    """Gives ``ring`` its one spelling and ``lanes`` a number, so that equal cores are equal."""
    if type(design.ring) is not str or not design.ring:
        raise DesignError(f"the poly engine needs a ring's name, not {design.ring!r}")
    try:
        ring = Ring.parse(design.ring)
    except RingError as error:
        raise DesignError(str(error)) from None
    whole_row, lanes = 2 * ring.degree, design.lanes
    most = min(whole_row, MAX_LOGIC_LANES if ring.prime <= 3 else MAX_MULTIPLIER_LANES)
    if type(lanes) is int and lanes == 0:
        lanes = min(most, 64 if ring.prime > 3 else whole_row if whole_row == most else 512)
    check_number("lanes", lanes, range(1, most + 1), " in this ring")
    return {"ring": str(ring), "lanes": lanes, "constant_time": True}


DESCRIPTION = Description(
    summary="inverts polynomials",
    number=5,
    job=POLY,
    widths=None,
    groups=(PolyOptions,),
    settle=_settle,
    tuning=Tuning(lambda d: f"{d.lanes} lane{'s' * (d.lanes > 1)}", "{lanes}", "lanes"),
    no_bound=None,
    model=core.run,
    has_ram=lambda design: not schedule.is_flat(Ring.parse(design.ring), design.lanes),
    has_multipliers=lambda design: Ring.parse(design.ring).prime > 3,
)
