"""The extended GCD by jumps of K divsteps, as the ``jump`` engine runs it.

For operands A and B, not both even, and a scale s (usually 1), the loop keeps two rows::

    s·f = d·A + m·B        f is always odd
    s·g = e·A + n·B

Each iteration multiplies them by a matrix and divides them by 2^K. When g reaches zero, f is ± the
GCD, and its row changes no more.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from .contract import Request, Result, Status, agrees_with_modulus
from .divsteps import look_up

if TYPE_CHECKING:
    from .design import Design

#: With more steps, multiples that are never positive bring d too near its limits to prove.
MAX_DOWNWARD_STEPS = 4


@dataclass(frozen=True)
class JumpState:
    """The loop's variables between two iterations."""

    f: int
    d: int
    m: int
    g: int
    e: int
    n: int
    eta: int


def start(A: int, B: int, scale: int = 1) -> JumpState:
    """The first state. Row f starts as B, unless that is even."""
    if B % 2:
        return JumpState(f=B, d=0, m=scale, g=A, e=scale, n=0, eta=0)
    return JumpState(f=A, d=scale, m=0, g=B, e=0, n=scale, eta=0)


def goes_downward(design: Design) -> bool:
    """Whether the core's iterations only ever subtract multiples of B.

    The negation of a modulus like 2^255 − 19 is zero in most places, and needs no adder there. It
    takes a built-in modulus to have every multiple at hand, and a scale of 1 to keep d below B.
    """
    return bool(design.modulus) and not design.with_scale and design.steps <= MAX_DOWNWARD_STEPS


def digits(steps: int, row: int, downward: bool = False) -> list[tuple[int, ...]]:
    """The multiples of B that a row can add: one from each of these tuples, or none from it.

    They are radix-4 digits from −1 to 2, above a binary one if a place is left over. ``downward``
    digits are never above 0. Row 0 of a matrix is even, so its lowest place is already clear.
    """
    binary, radix_4 = ((-1,), (-3, -2, -1)) if downward else ((1,), (-1, 1, 2))
    lowest = 1 - row
    spare = (steps - lowest) % 2
    places = [(binary, lowest)] * spare + [(radix_4, at) for at in range(lowest + spare, steps, 2)]
    return [tuple(value << at for value in digit) for digit, at in places]


def least_multiple(steps: int, row: int, downward: bool = False) -> int:
    """The lowest sum of :func:`digits`. From there, the sums meet each residue that a row needs."""
    return sum(min(0, *digit) for digit in digits(steps, row, downward))


def multiple(steps: int, row: int, x: int, y: int, A: int, B: int, downward: bool = False) -> int:
    """The sum k of :func:`digits` for which 2**steps divides both x + k·B and y − k·A.

    Moving along (B, −A) leaves x·A + y·B as it is. That sum is divisible by 2**steps, so clearing
    the low bits of the coefficient that moves by an odd operand clears those of the other too.
    """
    size, least = 1 << steps, least_multiple(steps, row, downward)
    k = -x * pow(B, -1, size) if B % 2 else y * pow(A, -1, size)
    return least + (k - least) % size


def iterate(old: JumpState, A: int, B: int, steps: int, downward: bool = False) -> JumpState:
    """One iteration."""
    jump = look_up(steps, old.eta, old.f, old.g)
    numbers: list[int] = []
    for row, (p, q) in enumerate(jump.rows):
        value, x, y = p * old.f + q * old.g, p * old.d + q * old.e, p * old.m + q * old.n
        k = multiple(steps, row, x, y, A, B, downward)
        numbers += [value >> steps, (x + k * B) >> steps, (y - k * A) >> steps]
    f, d, m, g, e, n = numbers
    return JumpState(f, d, m, g, e, n, jump.eta_after(old.eta))


def trace(
    A: int, B: int, steps: int, scale: int = 1, downward: bool = False
) -> Iterator[JumpState]:
    """The first state and the state after each iteration, without end."""
    if A % 2 == 0 and B % 2 == 0:
        raise ValueError(f"divsteps need an odd operand, not {A} and {B}")
    state = start(A, B, scale)
    while True:
        yield state
        state = iterate(state, A, B, steps, downward)


def finish(state: JumpState, A: int, B: int) -> tuple[int, int, int]:
    """``(gcd, x, y)`` from a state in which g is zero, with ``0 ≤ x < B`` unless B is zero."""
    sign = -1 if state.f < 0 else 1
    gcd, x, y = sign * state.f, sign * state.d, sign * state.m
    excess = x // B if B else 0
    return gcd, x - excess * B, y + excess * A


def run(design: Design, request: Request) -> Result:
    """What the core ``design`` answers to ``request``. Only a bus can bring it another modulus."""
    A, B = request.a, design.built_in_modulus or request.b
    bits = request.operand_bits or design.width
    scale = request.scale if design.with_scale else 1
    asked = request.iterations if design.with_step_count else 0
    limit = asked or design.worst_case(bits)
    fixed = bool(asked) or design.constant_time or request.constant_time

    even = B % 2 == 0 and (design.inverse_only or A % 2 == 0)
    bad = even or bits > design.width or (A | B) >> bits != 0 or scale > max(B, 1)
    bad |= not agrees_with_modulus(design, request)
    A %= 1 << design.width  # A bus's register can hold more than reaches the core.
    if even:  # The core flags the job, and runs it with the lowest bit of f set.
        A, B = (A, B | 1) if design.inverse_only else (A | 1, B)

    states = enumerate(trace(A, B, design.steps, scale, goes_downward(design)))
    count, last = next((i, s) for i, s in states if i == limit or (s.g == 0 and not fixed))

    gcd = x = y = 0
    if bad:
        status = Status.BAD_OPERANDS
    elif last.g:
        status = Status.NOT_CONVERGED
    else:
        gcd, x, y = finish(last, A, B)
        status = Status.OK if gcd == 1 else Status.NO_INVERSE

    fields = {"status": status, "gcd": gcd, "x": x, "y": y, "iterations": count}
    if design.inverse_only:
        fields = {"status": status, "x": x if gcd == 1 else 0, "iterations": count}
    if design.with_raw_state:
        fields |= {f"raw_{n}": getattr(last, n) if fixed and not bad else 0 for n in "fgde"}
    return Result.from_ports(fields)
