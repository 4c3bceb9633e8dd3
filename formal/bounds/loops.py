"""GCD loops as the checker sees them: a few linear maps on two values (a, b), steered by δ."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product

from xgcd.model import pm

from ..lib.errors import require
from .polygon import Point, Polygon

#: (a mod 2, b mod 2).
Parity = tuple[int, int]
Matrix = tuple[Point, Point]
#: (a, b, δ).
State = tuple[int, int, int]

BOTH_ODD = (1, 1)
#: One pair of operands for each way in which they can fail to be both even.
OPERAND_PARITIES = ((1, 1), (0, 1), (1, 0))


@dataclass(frozen=True, order=True, kw_only=True)
class Move:
    """An iteration that a loop may take when δ's sign and the values' parity are as given.

    (a, b) becomes ``matrix``·(a, b)/2**``shift``, and δ becomes ``flip``·δ + ``change``.
    """

    negative: bool
    before: Parity
    after: Parity
    matrix: Matrix
    shift: int
    change: int
    flip: int = 1

    def next_delta(self, delta: int) -> int:
        """δ after this move."""
        return self.flip * delta + self.change

    def numerators(self, a: int, b: int) -> Point:
        """The new values, before their division by 2**shift."""
        (p, q), (r, s) = self.matrix
        return p * a + q * b, r * a + s * b

    def undo(self, a: int, b: int, delta: int) -> State | None:
        """The integer (a, b, δ), if any, from which this move leads to the given one."""
        earlier = self.flip * (delta - self.change)
        if (a % 2, b % 2) != self.after or (earlier < 0) != self.negative:
            return None
        (p, q), (r, s) = self.matrix
        x, x_rest = divmod((s * a - q * b) << self.shift, p * s - q * r)
        y, y_rest = divmod((p * b - r * a) << self.shift, p * s - q * r)
        return None if x_rest or y_rest or (x % 2, y % 2) != self.before else (x, y, earlier)


@dataclass(frozen=True)
class LinearLoop:
    """A loop that starts at δ = 0 and has converged once a value is zero.

    With operands of at most M, the first (a, b)/M lies in one of the polygons of ``starts``, and
    (a, b) has the parity beside it.
    """

    starts: tuple[tuple[Parity, Polygon], ...]
    moves: tuple[Move, ...]

    @property
    def parities(self) -> list[Parity]:
        """Every parity that the values can have."""
        return sorted({parity for parity, _ in self.starts} | {move.after for move in self.moves})

    def moves_from(self, delta: int, parity: Parity) -> Iterator[Move]:
        """Every move that the loop may take next."""
        return (m for m in self.moves if m.negative == (delta < 0) and m.before == parity)

    def predecessors(self, states: Iterable[State]) -> set[State]:
        """Every integer state that one iteration turns into one of ``states``."""
        earlier = (move.undo(*state) for state in states for move in self.moves)
        return {state for state in earlier if state}

    def is_start(self, state: State, bits: int) -> bool:
        """Whether some operands below 2^bits start the loop in ``state``."""
        a, b, delta = state
        return delta == 0 and any(
            (a % 2, b % 2) == parity and region.contains(a, b, 2**bits - 1)
            for parity, region in self.starts
        )


def weights(branch: pm.Branch) -> Point:
    """The multiples of row a and of row b that ``branch`` adds up before it divides."""
    return branch.source.of(1, 0), branch.source.of(0, 1)


def residues(even: int, odd: int) -> range:
    """One bit more than a branch can divide out decides the branch and the quotient's parity."""
    return range(2 * max(even, odd))


@cache
def plus_minus(even: int, odd: int) -> LinearLoop:
    """The loop of :mod:`xgcd.model.pm`, found by running it on every pattern of low bits."""
    moves, taken = set(), set()
    for a, b, delta in product(residues(even, odd), residues(even, odd), (-1, 0)):
        if a % 2 or b % 2:
            branch = pm.choose(a, b, delta, even, odd)
            taken.add(branch)
            moves.add(_move(branch, a, b, delta))
    require(taken == set(pm.branches(even, odd)), "`choose` and `branches` disagree")
    loop = LinearLoop(
        tuple(_start(*operands) for operands in OPERAND_PARITIES), tuple(sorted(moves))
    )
    require((0, 0) not in loop.parities, "both values can be even")
    return loop


def _move(branch: pm.Branch, a: int, b: int, delta: int) -> Move:
    divisor = 1 << branch.shift
    value, rest = divmod(branch.source.of(a, b), divisor)
    require(rest == 0, f"{branch} does not divide exactly for a = {a}, b = {b}")
    row = weights(branch)
    return Move(
        negative=delta < 0,
        before=(a % 2, b % 2),
        after=(a % 2, value % 2) if branch.into_b else (value % 2, b % 2),
        matrix=((divisor, 0), row) if branch.into_b else (row, (0, divisor)),
        shift=branch.shift,
        change=branch.delta_change,
    )


def _start(A: int, B: int) -> tuple[Parity, Polygon]:
    """Where operands with the parities of A and B start: the unit square, through the rows."""
    first = pm.start(A, B)
    require(first.delta == 0, "δ does not start at 0")
    square = product((0, 1), repeat=2)
    corners = [(first.u * x + first.m * y, first.y * x + first.n * y) for x, y in square]
    return (first.a % 2, first.b % 2), Polygon(corners)


def operands(a: int, b: int, bits: int) -> tuple[int, int]:
    """Operands below 2^bits that start the plus-minus loop with the values ``a`` and ``b``."""
    if max(a, b) < 2**bits:
        return a, b
    return (a - b, b) if a > b else (a, b - a)


@cache
def half_delta_divsteps(*, ordered: bool = False) -> LinearLoop:
    """The ``jump`` engine's loop on (f, g) = (a, b), from odd f and f, g ≥ 0. δ is theirs less ½.

    With ``ordered`` it starts only from the triangle g ≤ f, and otherwise from the whole square.
    """
    halve, add, swap = ((2, 0), (0, 1)), ((2, 0), (1, 1)), ((0, 2), (-1, 1))
    rules = [  # δ < 0, g mod 2, matrix, flip, change
        (False, 0, halve, 1, 1),
        (True, 0, halve, 1, 1),
        (True, 1, add, 1, 1),
        (False, 1, swap, -1, 0),
    ]
    moves = (
        Move(
            negative=negative,
            before=(1, g),
            after=(1, next_g),
            matrix=matrix,
            shift=1,
            flip=flip,
            change=change,
        )
        for negative, g, matrix, flip, change in rules
        for next_g in (0, 1)
    )
    triangle = [(0, 0), (1, 0), (1, 1)]
    region = Polygon(triangle if ordered else [*triangle, (0, 1)])
    return LinearLoop((((1, 0), region), ((1, 1), region)), tuple(moves))
