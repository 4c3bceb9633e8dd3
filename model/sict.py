"""Jin and Miyaji's short-iteration constant-time GCD, as the ``sict`` engine runs it.

Of two values and their difference, exactly one is even. An iteration halves that one, and keeps an
odd one beside it. The paper then sorts the pair. Here the two stay where they are, as the rows
``halved`` and ``kept``, and each has ``value = x·A + y·B`` for the operands A and B.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from .contract import Request, Result, Status

if TYPE_CHECKING:
    from .design import Design


class Row(NamedTuple):
    """A value and its two coefficients. While B is not zero, ``|x| ≤ B``."""

    value: int
    x: int
    y: int


class SictState(NamedTuple):
    """The loop's variables between two iterations. The kept value is odd."""

    halved: Row
    kept: Row


def start(A: int, B: int) -> SictState:
    """The first state, for operands that are not both even."""
    a, b = Row(A, 1, 0), Row(B, 0, 1)
    return SictState(halved=a, kept=b) if B % 2 else SictState(halved=b, kept=a)


def step(state: SictState, A: int, B: int) -> SictState:
    """One iteration."""

    def moved(row: Row, times: int) -> Row:
        """The same value, with other coefficients."""
        return Row(row.value, row.x + times * B, row.y - times * A)

    def half(row: Row, times: int) -> Row:
        """Half of an even value. If a coefficient is odd, one move makes both even."""
        even = moved(row, times) if row.x % 2 or row.y % 2 else row
        return Row(*(entry // 2 for entry in even))

    halved, kept = state
    larger, smaller = (kept, halved) if halved.value < kept.value else (halved, kept)
    difference = Row(*(first - second for first, second in zip(larger, smaller, strict=True)))
    inwards = 1 if larger.x < 0 else -1
    if halved.value % 2:
        return SictState(halved=half(difference, inwards), kept=smaller)
    if (larger.x < 0) != (smaller.x < 0):
        difference = moved(difference, inwards)
    return SictState(halved=half(halved, 1), kept=difference)


def trace(A: int, B: int) -> Iterator[SictState]:
    """The first state and the state after each iteration, without end.

    Once the halved value is zero it stays zero, and the kept one is the GCD.
    """
    if A % 2 == 0 and B % 2 == 0:
        raise ValueError(f"the short-iteration loop needs an odd operand, not {A} and {B}")
    state = start(A, B)
    while True:
        yield state
        state = step(state, A, B)


def iterations(A: int, B: int) -> int:
    """How many iterations it takes until the halved value is zero."""
    return next(count for count, state in enumerate(trace(A, B)) if state.halved.value == 0)


def finish(row: Row, A: int, B: int) -> Row:
    """``row`` with ``0 ≤ x < B``, or with ``y = 0`` if B is zero."""
    if B == 0:
        return row._replace(y=0)
    excess, x = divmod(row.x, B)
    return Row(row.value, x, row.y + excess * A)


def run(design: Design, request: Request) -> Result:
    """What the core ``design`` answers to ``request``."""
    A, B = request.a, request.b
    bits = request.operand_bits or design.width
    count = design.worst_case(bits)
    odd_operand = B % 2 == 1 or (A % 2 == 1 and not design.inverse_only)

    gcd = x = y = 0
    if not odd_operand or bits > design.width or (A | B) >> bits:
        status = Status.BAD_OPERANDS
    elif (last := next(islice(trace(A, B), count, None))).halved.value:
        status = Status.NOT_CONVERGED
    else:
        gcd, x, y = finish(last.kept, A, B)
        status = Status.OK if gcd == 1 else Status.NO_INVERSE

    if not design.inverse_only:
        return Result(status=status, gcd=gcd, x=x, y=y, iterations=count)
    shift = bits if request.montgomery else 0
    x = (x << shift) % B if status is Status.OK else 0
    return Result(status=status, gcd=None, x=x, y=None, iterations=count)
