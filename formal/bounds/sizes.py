"""How large the plus-minus loop's numbers can grow.

Each proof is an induction over iterations. Its step is checked in exact arithmetic for every
branch, taken in any order, so it also covers the iterations that follow a zero value. Each
function raises :class:`NotProvedError` unless the claim holds for every one of ``designs``.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import product

from xgcd.model import Design, pm, pm_sizes

from ..lib.errors import require
from .loops import BOTH_ODD, OPERAND_PARITIES, plus_minus, residues, weights

#: A size for each design.
Claim = Callable[[Design], int]


def prove_values(designs: Iterable[Design], claim: Claim) -> None:
    """Prove that |a ± b| < 2^claim throughout."""
    for design in designs:
        require(_largest_sum(design) < 2 ** claim(design), f"a ± b can overflow: {design}")


def prove_coefficients(designs: Iterable[Design], claim: Claim) -> None:
    """Prove that every coefficient, before its division, is below 2^claim in magnitude."""
    for design in designs:
        updates, size = _updates(design.even, design.odd), _largest_coefficient(design)
        numerator = max(update.weight * size + update.multiple for update in updates)
        largest = numerator * (2**design.width - 1)
        require(largest < 2 ** claim(design), f"a coefficient can overflow: {design}")


def prove_delta(designs: Iterable[Design], claim: Claim) -> None:
    """Prove that δ fits ``claim`` bits, signed, for as long as it has a say in the branch.

    From one state with both values odd to the next, the loop divides a ± b by its t factors of
    two. If δ moves towards zero and past it by at most t, it stays in [−t, t − 1].
    """
    for design in designs:
        _check_delta_moves(design.even, design.odd)
        twos = _largest_sum(design).bit_length() - 1
        require(twos <= 2 ** (claim(design) - 1), f"δ can overflow: {design}")


def prove_reduction(designs: Iterable[Design], claim: Claim) -> None:
    """Prove that the last row is ±gcd = x·A + y·B, with an x that the finisher can reduce.

    For B ≥ 1, a claim of 0 means |x| < B, and any other means |x| ≤ claim·B. For B = 0 the row is
    (A, 1, 1), which needs no reduction. Once 0 ≤ x < B, y = (gcd − A·x)/B lies in (−A, 1], because
    0 < gcd ≤ B. So y fits one signed bit more than the operands.
    """
    for design in designs:
        _check_gcd_is_kept(design.even, design.odd)
        _check_b_zero(design.even, design.odd)
        if excess := claim(design):
            require(_largest_coefficient(design) <= excess, f"x can exceed {excess}·B: {design}")
        else:
            _check_x_below_b(design.even, design.odd)


def _largest_coefficient(design: Design) -> Fraction:
    """In units of max(B, 1) for u and y, and of max(A, 1) for m and n."""
    iterations = design.worst_case() + pm_sizes.OVERRUN
    return 1 + _growth(design.even, design.odd) * iterations


def _largest_sum(design: Design) -> int:
    return int(2 * _largest_value(design.even, design.odd) * (2**design.width - 1))


@cache
def _largest_value(even: int, odd: int) -> Fraction:
    """A bound on |a| and |b|, in units of the larger operand."""
    loop = plus_minus(even, odd)
    for move in loop.moves:
        shrinks = all(abs(p) + abs(q) <= 2**move.shift for p, q in move.matrix)
        require(shrinks, f"{move} can raise the larger magnitude")
    return max(max(region.extent()) for _, region in loop.starts)


@dataclass(frozen=True)
class _Update:
    """Coefficients of size up to s become one of at most (weight·s + multiple)/divisor."""

    weight: int
    multiple: int
    divisor: int


@cache
def _updates(even: int, odd: int) -> frozenset[_Update]:
    return frozenset(
        _Update(sum(map(abs, weights(branch))), _largest_multiple(branch.shift), 2**branch.shift)
        for branch in pm.branches(even, odd)
    )


@cache
def _largest_multiple(shift: int) -> int:
    """The largest |k| that the model picks. Checks that each k makes both divisions exact."""
    size, largest = 2**shift, 0
    for u, m, A, B in product(range(size), repeat=4):
        if (A % 2 or B % 2) and (u * A + m * B) % size == 0:
            k = pm.multiple(u, m, A, B, shift)
            exact = (u - k * B) % size == 0 and (m + k * A) % size == 0
            require(exact, f"k = {k} leaves a remainder for (u, m, A, B) = {u, m, A, B}")
            largest = max(largest, abs(k))
    return largest


@cache
def _growth(even: int, odd: int) -> Fraction:
    """The most that one iteration adds to a bound on the coefficients, which starts at 1."""
    for first in (pm.start(A, B) for A, B in OPERAND_PARITIES):
        entries = first.u, first.m, first.y, first.n
        require(max(map(abs, entries)) <= 1, "a coefficient starts above 1")
    updates = _updates(even, odd)
    # So an update adds no more to a larger bound than it does to 1.
    require(all(u.weight <= u.divisor for u in updates), "the coefficients grow geometrically")
    return max(Fraction(1), *(Fraction(u.weight + u.multiple, u.divisor) for u in updates)) - 1


@cache
def _check_delta_moves(even: int, odd: int) -> None:
    loop = plus_minus(even, odd)
    require(all(parity == BOTH_ODD for parity, _ in loop.starts), "a value can start even")
    for move in loop.moves:
        divisor = 2**move.shift
        into_b = move.negative if move.before == BOTH_ODD else move.before == (1, 0)
        kept, written = move.matrix if into_b else reversed(move.matrix)
        require(kept == ((divisor, 0) if into_b else (0, divisor)), f"{move} writes the wrong row")
        require(
            move.flip == 1 and 0 <= (move.change if into_b else -move.change) <= move.shift,
            f"{move} takes δ too far",
        )
        # So a zero value stays zero, and the other row stays put, whatever δ has become.
        if move.before != BOTH_ODD:
            require(written == ((0, 1) if into_b else (1, 0)), f"{move} mixes in the odd value")


@cache
def _check_gcd_is_kept(even: int, odd: int) -> None:
    """The GCD is odd, so a map whose determinant is ± a power of two leaves it as it is."""
    starts = (pm.start(A, B) for A, B in OPERAND_PARITIES)
    matrices = [((first.u, first.m), (first.y, first.n)) for first in starts]
    matrices += [move.matrix for move in plus_minus(even, odd).moves]
    for (p, q), (r, s) in matrices:
        require((p * s - q * r).bit_count() == 1, f"the map {(p, q), (r, s)} can change the GCD")


@cache
def _check_b_zero(even: int, odd: int) -> None:
    """Both values start as A, and the first iteration, which its low bits decide, subtracts."""
    for A in residues(even, odd)[1::2]:
        second = pm.step(pm.start(A, 0), A, 0, even, odd)
        require((second.a, second.b, second.y, second.n) == (0, A, 1, 1), "x is not 1 when B = 0")


@cache
def _check_x_below_b(even: int, odd: int) -> None:
    # B ≥ 2: u and y start strictly inside (−B, B). An update with no growth keeps that strict.
    require(_growth(even, odd) == 0, f"with odd factor {odd}, x can outgrow B")

    # B = 1: u starts at B, but is 0 after the first iteration, as is y. They then stay 0.
    for A in residues(even, odd):
        first = pm.start(A, 1)
        second = pm.step(first, A, 1, even, odd)
        require(not first.converged and second.u == second.y == 0, "x can equal B = 1")
        for branch, m in product(pm.branches(even, odd), residues(even, odd)):
            require(pm.multiple(0, m, A, 1, branch.shift) == 0, "x can leave 0 when B = 1")
