"""The ``jump`` engine's table, and how large its numbers can grow.

An iteration maps a column by a jump's matrix, adds k times an operand to each row, and divides by
2^K. Here any jump that η allows may be taken, with any k that its rows allow, on real numbers.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import product
from random import Random

from xgcd.model import divsteps, jump

from .errors import require
from .polygon import Point
from .regions import GRID, Affine, Graph, regions

#: The real numbers strictly between two limits.
Interval = tuple[Fraction | int, Fraction | int]

_STAY = Affine(((1, 0), (0, 1)), (0, 0), (0, 0), 1)


def check_table(steps: int) -> int:
    """Check ``look_up`` against ``take_steps`` for every case, and return how many there are.

    K steps read K bits of f and g. They compare ±η, moved by less than K, with zero, so every η
    beyond ±K acts as ±K does. The bits that should not matter are drawn at random.
    """
    size, draw = 1 << steps, Random(steps)
    cases = list(product(range(-steps - 1, steps + 2), range(1, size, 2), range(size)))
    for eta, *low in cases:
        f, g = (bits + size * (draw.getrandbits(8) - 128) for bits in low)
        same = divsteps.look_up(steps, eta, f, g) == divsteps.take_steps(steps, eta, f, g)
        require(same, f"the table of {steps} steps is wrong for (η, f, g) = {eta, f, g}")
    return len(cases)


def check_matrices(steps: int) -> None:
    """No matrix raises the larger magnitude in a column, or changes an odd GCD."""
    for found in divsteps.jumps(steps).values():
        shrinks = all(abs(p) + abs(q) <= 1 << steps for p, q in found.rows)
        require(shrinks, f"{found} can raise the larger magnitude")
        determinant = found.u * found.r - found.v * found.q
        require(determinant.bit_count() == 1, f"{found} can change the GCD")


def prove_ranges(
    steps: int, sign: int, claims: tuple[Interval, Interval], downward: bool = False
) -> None:
    """Prove that the two entries of a column, as in :func:`ranges`, stay within ``claims``."""
    for (low, high), (least, most) in zip(ranges(steps, sign, downward), claims, strict=True):
        reach = f"({float(low):.3f}, {float(high):.3f})"
        complaint = f"with {steps} steps, a coefficient may fill {reach}, not ({least}, {most})"
        require(least <= low and high <= most, complaint)


@cache
def ranges(steps: int, sign: int, downward: bool = False) -> tuple[Interval, Interval]:
    """The intervals that hold a column's two entries, after any number of iterations.

    The column starts as (0, s) or (s, 0), and takes ``sign``·k times an operand. The unit is any
    positive number that is at least s and the operand: a smaller operand only brings k nearer to 0.
    If the multiples go ``downward``, it must be at least 2·s.

    The starts lie in the interior of the first region. No matrix is singular, so an iteration
    takes an interior point to an interior point, and the limits are never met.
    """
    check_matrices(steps)
    # The regions hold the column times its sign.
    reach = sign * ((GRID >> downward) + 3)
    start = [(-sign, -sign), (reach, -sign), (-sign, reach)]
    polygons = regions(_graph(steps, downward), 0, start).values()
    corners = [(sign * x, sign * y) for polygon in polygons for x, y in polygon.corners]
    first, second = (
        (Fraction(min(axis), GRID), Fraction(max(axis), GRID))
        for axis in zip(*corners, strict=True)
    )
    return first, second


@cache
def _graph(steps: int, downward: bool) -> Graph:
    """A state for each η near zero. The limits are approached as η goes far out and comes back.

    From η ≥ K − 1 the loop takes n jumps out, one that turns, and n back. It then has the η that
    the turn alone would have given. A jump out or back keeps d, and moves e towards a goal. So n of
    them are the map t + (1 − t)·G, where t = 2^−Kn and G moves e all the way to some mean of the
    goals. The whole excursion is then quadratic in t, and lies in the triangle of its three Bézier
    points.

    A state on the way out lies in the region "out". One on the way back lies between a point of
    the region "turned" and one where the excursion ends.
    """
    halve, *turns = _choices(steps, steps - 1)
    outs, homes = (_goals(steps, found, downward) for found in ([halve], _choices(steps, -steps)))
    require(
        all(turn.negates and turn.eta_after(steps - 1) <= 0 for turn in turns),
        "a turn does not bring η back",
    )
    graph: dict[Hashable, set[tuple[Affine, Hashable]]] = {"out": set(), "turned": set()}
    for eta in range(-3 * steps, steps - 1):
        graph[eta] = {(_affine(steps, j, downward), j.eta_after(eta)) for j in _choices(steps, eta)}
    far = range(steps - 1, 2 * steps)
    graph |= {eta: {(out, "out") for out in (_STAY, *outs)} for eta in far}

    for turn in _outermost(turns):
        whole = _affine(steps, turn, downward)
        graph["out"].add((whole, "turned"))
        corners = product((whole.least[0], whole.most[0]), (whole.least[1], whole.most[1]))
        for out, k, home in product(outs, corners, homes):
            middle = Affine(whole.matrix, k, k, whole.divisor)
            early, late = _then(out, middle), _then(middle, home)
            for point, eta in product((middle, _mean(early, late), _then(early, home)), far):
                graph[eta].add((point, turn.eta_after(eta)))
    return graph


def _goals(steps: int, jumps: list[divsteps.Jump], downward: bool) -> list[Affine]:
    """The maps that move e all the way to where one of these ``jumps`` would take it in the end."""
    size = 1 << steps
    for found in jumps:
        closes_in = (found.u, found.v, found.r, found.negates) == (size, 0, 1, False)
        is_still = _multiples(steps, 0, steps, downward) == (0, 0)
        require(closes_in and is_still and found.offset == steps, f"{found} has no goal")
    weights = [found.q for found in jumps]
    return [
        Affine(((size - 1, 0), (q, 0)), (0, k), (0, k), size - 1)
        for q, k in product({min(weights), max(weights)}, _multiples(steps, 1, 0, downward))
    ]


def _outermost(turns: list[divsteps.Jump]) -> set[divsteps.Jump]:
    """Of those that differ only in an odd r, the first and the last. The others lie between."""
    groups = defaultdict(list)
    for turn in sorted(turns, key=lambda turn: turn.r):
        groups[replace(turn, r=turn.r % 2 or turn.r)].append(turn)
    return {group[end] for group in groups.values() for end in (0, -1)}


def _then(first: Affine, second: Affine) -> Affine:
    """One map after another. Each must have a single k."""
    (a, b), (c, d) = first.matrix
    top, bottom = ((p * a + q * c, p * b + q * d) for p, q in second.matrix)
    x, y = (
        p * first.least[0] + q * first.least[1] + k * first.divisor
        for (p, q), k in zip(second.matrix, second.least, strict=True)
    )
    return Affine((top, bottom), (x, y), (x, y), first.divisor * second.divisor)


def _mean(one: Affine, other: Affine) -> Affine:
    """Halfway between two maps. Each must have a single k."""

    def blend(p: Point, q: Point) -> Point:
        x, y = (a * other.divisor + b * one.divisor for a, b in zip(p, q, strict=True))
        return x, y

    (top, bottom), k = map(blend, one.matrix, other.matrix), blend(one.least, other.least)
    return Affine((top, bottom), k, k, 2 * one.divisor * other.divisor)


def _choices(steps: int, eta: int) -> list[divsteps.Jump]:
    return [divsteps.look_up(steps, eta, 1, ratio) for ratio in range(1 << steps)]


def _affine(steps: int, found: divsteps.Jump, downward: bool) -> Affine:
    twos = (((p | q) & -(p | q)).bit_length() - 1 for p, q in found.rows)
    least, most = zip(
        *(_multiples(steps, row, n, downward) for row, n in enumerate(twos)), strict=True
    )
    return Affine(found.rows, least, most, 1 << steps)


@cache
def _multiples(steps: int, row: int, twos: int, downward: bool) -> Point:
    """The least and the greatest k that the model gives a row that is divisible by 2^twos."""
    found = {0, *_every_multiple(steps, row, twos, downward)}
    return min(found), max(found)


def _every_multiple(steps: int, row: int, twos: int, downward: bool) -> Iterator[int]:
    """Also checks that k clears the coefficient that moves by the odd operand."""
    size = 1 << steps
    for odd, z in product(range(1, size, 2), range(0, size, 1 << twos)):
        by_b, by_a = (
            jump.multiple(steps, row, z, 0, 0, odd, downward),
            jump.multiple(steps, row, 0, z, odd, 0, downward),
        )
        exact = (z + by_b * odd) % size == 0 and (z - by_a * odd) % size == 0
        require(exact, f"a multiple of {odd} leaves a remainder on {z}, with {steps} steps")
        yield from (by_b, by_a)
