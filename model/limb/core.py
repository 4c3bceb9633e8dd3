"""The inverse by passes of 16 divsteps, as the ``limb`` engine runs it.

For a number a, an odd modulus m and a scale s, the loop keeps::

    s·f = d·a    (mod m)        f is always odd
    s·g = e·a    (mod m)

A pass multiplies (f, g) and (d, e) by one matrix, and divides them by 2^16. For d and e it first
takes away the multiple of m that is nearest to zero and makes that division exact. So both stay
between −2m and 2m, which ``python -m xgcd.formal.bounds limb`` proves.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from ..contract import Request, Result, Status
from ..divsteps import take_steps
from ..signed import to_signed
from .schedule import LIMB_BITS

if TYPE_CHECKING:
    from ..design import Design

_RADIX = 1 << LIMB_BITS


class LimbState(NamedTuple):
    """The loop's variables between two passes."""

    f: int
    g: int
    d: int
    e: int
    eta: int


def multiple(total: int, m: int) -> int:
    """The k in [−2^15, 2^15) for which 2^16 divides ``total`` − k·m."""
    return to_signed(total * pow(m, -1, _RADIX), LIMB_BITS)


def iterate(old: LimbState, m: int) -> LimbState:
    """One pass."""
    jump = take_steps(LIMB_BITS, old.eta, old.f % _RADIX, old.g % _RADIX)
    f, g = ((p * old.f + q * old.g) >> LIMB_BITS for p, q in jump.rows)
    totals = (p * old.d + q * old.e for p, q in jump.rows)
    d, e = ((total - multiple(total, m) * m) >> LIMB_BITS for total in totals)
    return LimbState(f, g, d, e, jump.eta_after(old.eta))


def trace(a: int, m: int, scale: int = 1) -> Iterator[LimbState]:
    """The first state and the state after each pass, without end. ``m`` must be odd."""
    state = LimbState(f=m, g=a, d=0, e=scale, eta=0)
    while True:
        yield state
        state = iterate(state, m)


def close(state: LimbState, m: int) -> tuple[int, int]:
    """The two values that the closing pass gives ±d. The first that is not negative is below m."""
    x = -state.d if state.f < 0 else state.d
    low = x + m if x < 0 else x - m
    return low, low + m


def run(design: Design, request: Request) -> Result:
    """What the core ``design`` answers to ``request``."""
    a, m, bits = request.a, request.b, request.operand_bits or design.width
    scale, count = request.scale if design.with_scale else 1, design.worst_case(bits)

    x = 0
    if m % 2 == 0 or bits > design.width or (a | m) >> bits or scale > m:
        status = Status.BAD_OPERANDS
    elif (last := next(islice(trace(a, m, scale), count, None))).g:
        status = Status.NOT_CONVERGED
    elif abs(last.f) != 1:
        status = Status.NO_INVERSE
    else:
        low, high = close(last, m)
        status, x = Status.OK, high if low < 0 else low
    return Result(status=status, gcd=None, x=x, y=None, iterations=count)
