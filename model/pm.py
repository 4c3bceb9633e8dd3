"""The extended plus-minus algorithm, as the ``pm`` engine runs it.

For operands A and B, not both even, the loop keeps two rows::

    a = u·A + m·B
    b = y·A + n·B

Each iteration shrinks one row's value without changing the GCD, until one value is zero. In place
of a comparison it keeps δ, an estimate of log2|a| − log2|b|. The letters are those of Sreedhar,
Horowitz and Torng (CHES 2022), with one difference: their coefficients refer to the operands
after both were made odd, and ours to A and B themselves, which needs no correction afterwards.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum
from typing import TYPE_CHECKING, Protocol, Self, TypeVar

from .contract import Request, Result, Status

if TYPE_CHECKING:
    from .design import Design


class _Additive(Protocol):
    def __add__(self, other: Self, /) -> Self: ...
    def __sub__(self, other: Self, /) -> Self: ...


_Number = TypeVar("_Number", bound=_Additive)


class Source(Enum):
    """What an iteration divides by a power of two."""

    A = "a"
    B = "b"
    SUM = "a + b"
    DIFFERENCE = "a - b"

    def of(self, first: _Number, second: _Number) -> _Number:
        """This combination of an entry of row a and the entry below it in row b."""
        match self:
            case Source.A:
                return first
            case Source.B:
                return second
            case Source.SUM:
                return first + second
            case Source.DIFFERENCE:
                return first - second


@dataclass(frozen=True)
class Branch:
    """One kind of iteration: ``source / 2**shift`` replaces row a, or row b if ``into_b``."""

    source: Source
    shift: int
    into_b: bool

    @property
    def delta_change(self) -> int:
        """How far δ moves: by the bits that the row is expected to lose."""
        lost = self.shift if self.source in (Source.A, Source.B) else max(self.shift - 1, 1)
        return lost if self.into_b else -lost


@dataclass(frozen=True)
class PmState:
    """The loop's variables between two iterations."""

    a: int
    u: int
    m: int
    b: int
    y: int
    n: int
    delta: int

    @property
    def converged(self) -> bool:
        """Whether one value is zero, which leaves ± the GCD in the other."""
        return self.a == 0 or self.b == 0


def branches(even: int, odd: int) -> list[Branch]:
    """Every branch that the loop with these factors can take."""
    even_shifts = range(1, even.bit_length())
    odd_shifts = range(2, odd.bit_length()) if odd > 2 else (1,)
    odd_sources = (Source.SUM, Source.DIFFERENCE) if odd > 2 else (Source.DIFFERENCE,)
    return [
        *(Branch(Source.A, shift, into_b=False) for shift in even_shifts),
        *(Branch(Source.B, shift, into_b=True) for shift in even_shifts),
        *(
            Branch(source, shift, into_b)
            for into_b in (False, True)
            for source in odd_sources
            for shift in odd_shifts
        ),
    ]


def choose(a: int, b: int, delta: int, even: int, odd: int) -> Branch:
    """The branch to take. It depends on three low bits of ``a`` and ``b``, and δ's sign."""
    if a % 2 == 0:
        return Branch(Source.A, _twos(a, even), into_b=False)
    if b % 2 == 0:
        return Branch(Source.B, _twos(b, even), into_b=True)
    if odd > 2 and (a + b) % 4 == 0:
        return Branch(Source.SUM, _twos(a + b, odd), into_b=delta < 0)
    return Branch(Source.DIFFERENCE, _twos(a - b, odd), into_b=delta < 0)


def _twos(value: int, factor: int) -> int:
    """The exponent of the largest power of two, up to ``factor``, that divides ``value``."""
    low = value | factor
    return (low & -low).bit_length() - 1


def multiple(u: int, m: int, A: int, B: int, shift: int) -> int:
    """The k, nearest to zero, for which 2**shift divides both u − k·B and m + k·A.

    Moving along (−B, A) leaves u·A + m·B as it is. That sum is divisible by 2**shift, so clearing
    the low bits of the coefficient that moves by an odd operand clears those of the other too.
    """
    size = 1 << shift
    k = (u * pow(B, -1, size) if B % 2 else -m * pow(A, -1, size)) % size
    return k - size if k > size // 2 else k


def start(A: int, B: int) -> PmState:
    """The first state. An even operand is replaced by the sum, so that both values are odd."""
    m, y = int(A % 2 == 0), int(B % 2 == 0)
    return PmState(a=A + m * B, u=1, m=m, b=y * A + B, y=y, n=1, delta=0)


def step(state: PmState, A: int, B: int, even: int, odd: int) -> PmState:
    """One iteration."""
    branch = choose(state.a, state.b, state.delta, even, odd)
    value = branch.source.of(state.a, state.b)
    u = branch.source.of(state.u, state.y)
    m = branch.source.of(state.m, state.n)
    k = multiple(u, m, A, B, branch.shift)
    value, u, m = value >> branch.shift, (u - k * B) >> branch.shift, (m + k * A) >> branch.shift
    delta = state.delta + branch.delta_change
    if branch.into_b:
        return replace(state, b=value, y=u, n=m, delta=delta)
    return replace(state, a=value, u=u, m=m, delta=delta)


def trace(A: int, B: int, even: int, odd: int) -> Iterator[PmState]:
    """The first state and the state after each iteration, without end.

    Once a value is zero, further iterations only halve that zero, and leave the other row alone.
    """
    if A % 2 == 0 and B % 2 == 0:
        raise ValueError(f"the plus-minus loop needs an odd operand, not {A} and {B}")
    state = start(A, B)
    while True:
        yield state
        state = step(state, A, B, even, odd)


def iterations(A: int, B: int, even: int, odd: int) -> int:
    """How many iterations it takes until a value is zero. The coefficients play no part."""
    state = start(A, B)
    a, b, delta, count = state.a, state.b, state.delta, 0
    while a and b:
        branch = choose(a, b, delta, even, odd)
        value = branch.source.of(a, b) >> branch.shift
        a, b = (a, value) if branch.into_b else (value, b)
        delta += branch.delta_change
        count += 1
    return count


def finish(state: PmState, A: int, B: int) -> tuple[int, int, int]:
    """``(gcd, x, y)`` from a converged state, with ``0 ≤ x < B`` unless B is zero."""
    gcd, x, y = (state.a, state.u, state.m) if state.a else (state.b, state.y, state.n)
    if gcd < 0:
        gcd, x, y = -gcd, -x, -y
    excess = x // B if B else 0
    return gcd, x - excess * B, y + excess * A


def run(design: Design, request: Request) -> Result:
    """What the core ``design`` answers to ``request``."""
    A, B = request.a, request.b
    bits = request.operand_bits or design.width
    limit = design.worst_case(bits)
    constant_time = design.constant_time or (design.has_mode and request.constant_time)
    odd_operand = B % 2 == 1 or (A % 2 == 1 and not design.inverse_only)

    needed = iterations(A, B, design.even, design.odd)
    gcd = x = y = 0
    if not odd_operand or bits > design.width or (A | B) >> bits:
        status = Status.BAD_OPERANDS
    elif needed > limit:
        status = Status.NOT_CONVERGED
    else:
        last = next(state for state in trace(A, B, design.even, design.odd) if state.converged)
        gcd, x, y = finish(last, A, B)
        status = Status.OK if gcd == 1 else Status.NO_INVERSE

    count = limit if constant_time else min(needed, limit)
    if design.inverse_only:
        x = x if status is Status.OK else 0
        return Result(status=status, gcd=None, x=x, y=None, iterations=count)
    return Result(status=status, gcd=gcd, x=x, y=y, iterations=count)
