"""The ``poly`` engine: it inverts polynomials, in constant time."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..jobs import POLY
from ..options import Automatic, DesignError, check_number, option
from ..poly import RingError, core
from ..poly.ring import RingOutline, needs_multipliers, outline
from ..poly.schedule import Schedule
from .description import Description, Tuning

if TYPE_CHECKING:
    from ..design import Design

#: The most lanes of a core whose prime is 2 or 3, and of one that needs multipliers.
MAX_LOGIC_LANES, MAX_MULTIPLIER_LANES = 4096, 256
#: The most lanes in all the steps of a pass together.
MAX_CHAINED_LANES = 32768

# For a row that is too long for registers. Four of an FPGA's block RAMs are as wide as these lanes.
_CHAIN_LANES, _CHAIN_STEPS = 144, 36


@dataclass(frozen=True, kw_only=True)
class PolyOptions:
    """A core's size follows from its ring. A number that is 0 becomes the usual one."""

    ring: str = option(
        "",
        "a ring like sntrup761-rq, or a prime and a modulus: 7:x^5-x-1",
        parse=lambda text: outline(text).name,
    )
    lanes: int = option(Automatic(0), "the coefficients that one clock works on")
    pass_steps: int = option(
        Automatic(0), "divsteps in each pass over the rows, where the prime is 2 or 3"
    )


def _settle(design: PolyOptions) -> dict[str, object]:
    """Gives ``ring`` its one spelling and each 0 a number, so that equal cores are equal."""
    if type(design.ring) is not str or not design.ring:
        raise DesignError(f"the poly engine needs a ring's name, not {design.ring!r}")
    try:
        ring = outline(design.ring)
    except RingError as error:
        raise DesignError(str(error)) from None
    has_multipliers = needs_multipliers(ring.prime)
    most = min(2 * ring.degree, MAX_MULTIPLIER_LANES if has_multipliers else MAX_LOGIC_LANES)
    if has_multipliers and design.pass_steps not in (0, 1):
        raise DesignError(f"steps share a pass only where the prime is 2 or 3, not {ring.prime}")
    for noun, number, limit in (
        ("lanes", design.lanes, most),
        # There are at least as many lanes as steps.
        ("pass steps", design.pass_steps, min(most, math.isqrt(MAX_CHAINED_LANES))),
    ):
        if number != 0 or type(number) not in (int, Automatic):
            check_number(noun, number, range(1, limit + 1), " in this ring")

    lanes, steps = _with_usual_numbers(ring, design.lanes, design.pass_steps)
    if lanes % steps:
        raise DesignError(f"lanes must be a multiple of the {steps} pass steps, not {lanes}")
    if lanes * steps > MAX_CHAINED_LANES:
        raise DesignError(
            f"lanes times pass steps must be at most {MAX_CHAINED_LANES}, not {lanes} × {steps}"
        )
    return {"ring": ring.name, "lanes": lanes, "pass_steps": steps, "constant_time": True}


def _with_usual_numbers(ring: RingOutline, lanes: int, steps: int) -> tuple[int, int]:
    whole_row = 2 * ring.degree
    if lanes:
        return lanes, steps or 1
    if needs_multipliers(ring.prime):
        return min(whole_row, 64), steps or 1
    if whole_row <= MAX_LOGIC_LANES and steps <= 1:
        return whole_row, 1
    steps = steps or _CHAIN_STEPS
    return max(min(whole_row, _CHAIN_LANES) // steps, 1) * steps, steps


def _tuning(design: Design) -> str:
    lanes = f"{design.lanes} lane{'s' * (design.lanes > 1)}"
    return f"{lanes}, {design.pass_steps} steps a pass" if design.pass_steps > 1 else lanes


DESCRIPTION = Description(
    summary="inverts polynomials",
    number=5,
    job=POLY,
    widths=None,
    groups=(PolyOptions,),
    settle=_settle,
    tuning=Tuning(_tuning, "{lanes}×{pass_steps}", "lanes × steps a pass"),
    no_bound=None,
    model=core.run,
    has_ram=lambda design: not Schedule.of(design).is_flat,
    has_multipliers=lambda design: needs_multipliers(outline(design.ring).prime),
)
