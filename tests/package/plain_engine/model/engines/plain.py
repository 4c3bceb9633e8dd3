"""The ``plain`` engine: one half-delta divstep per clock, with ordinary adders."""

from __future__ import annotations

from dataclasses import dataclass
from math import gcd
from typing import TYPE_CHECKING

from .. import bounds
from ..contract import WIDTHS, Request, Result, Status, is_taken
from ..options import GcdOptions, Width, option
from .description import GcdDescription, Tuning, never

if TYPE_CHECKING:
    from ..design import Design


@dataclass(frozen=True, kw_only=True)
class PlainOptions:
    """The wait changes no result."""

    extra_cycles: int = option(0, "idle cycles before the result", values=range(8), sweep=(0, 2))


def _run(design: Design, request: Request) -> Result:
    status, x = Status.BAD_OPERANDS, 0
    if is_taken(design, request):
        status = Status.NO_INVERSE
        if gcd(request.a, request.b) == 1:
            status, x = Status.OK, pow(request.a, -1, request.b)
    count = design.worst_case(request.operand_bits)
    return Result(status=status, gcd=None, x=x, y=None, iterations=count)


DESCRIPTION = GcdDescription(
    summary="is the simplest",
    number=15,
    widths=WIDTHS,
    groups=(Width, GcdOptions, PlainOptions),
    settle=lambda design: {"constant_time": True, "inverse_only": True},
    tuning=Tuning(lambda d: f"{d.extra_cycles} extra cycles", "+{extra_cycles}", "extra cycles"),
    no_bound=None,
    budget=lambda design: bounds.DIVSTEPS,
    model=_run,
    has_montgomery=never,
    has_ram=never,
    has_multipliers=never,
)
