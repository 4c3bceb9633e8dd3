"""The maps that the ``jump`` engine can apply to a column, with each excursion of η as one map.

A coefficient comes nearest to its limit when η goes far out and comes back. Letting all far η share
a region would forget that the way back is as long as the way out, and prove too little.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import cache
from itertools import product

from xgcd.model import divsteps, jump

from ..lib.errors import require
from .polygon import Point
from .regions import Affine, Graph

_STAY = Affine(((1, 0), (0, 1)), (0, 0), (0, 0), 1)


@cache
def graph(steps: int, *, downward: bool) -> Graph:
    """A state for each η near zero, and two that hold the column during an excursion.

    From η ≥ K − 1 the loop takes n jumps out, one that turns, and n back. It then has the η that
    the turn alone would have given. A jump out or back keeps d, and moves e towards a goal. So n of
    them are the map t + (1 − t)·G, where t = 2^−Kn and G moves e all the way to some mean of the
    goals. The whole excursion is then quadratic in t, and lies in the triangle of its three Bézier
    points. These are linear in each goal, and in the turn's k and r, so the extremes suffice.

    A column on the way out lies in the region "out". One on the way back lies between a point of
    the region "turned" and the end of an excursion that keeps to the mean of its goals so far.
    """
    # A jump moves |η| by at most K, so no excursion starts or ends beyond these.
    near, far = range(-3 * steps, steps - 1), range(steps - 1, 2 * steps)
    halve, *turns = _choices(steps, far[0])
    outs, homes = (_goals(steps, found, downward) for found in ([halve], _choices(steps, -steps)))
    # So each of the n jumps back starts from an η of at most −K.
    comes_back = all(turn.negates and turn.eta_after(far[0]) <= 0 for turn in turns)
    require(comes_back, "a turn does not bring η back")

    moves: dict[Hashable, set[tuple[Affine, Hashable]]] = {"out": set(), "turned": set()}
    for eta in near:
        moves[eta] = {(_affine(steps, j, downward), j.eta_after(eta)) for j in _choices(steps, eta)}
    for eta in far:
        moves[eta] = {(out, "out") for out in (_STAY, *outs)}
    for turn in _outermost(turns):
        whole = _affine(steps, turn, downward)
        moves["out"].add((whole, "turned"))
        for point, eta in product(_bezier_points(outs, whole, homes), far):
            moves[eta].add((point, turn.eta_after(eta)))
    return moves


def _bezier_points(outs: list[Affine], turn: Affine, homes: list[Affine]) -> Iterator[Affine]:
    """Those of the excursions through ``turn``, for each goal either way and each extreme k."""
    corners = product(*zip(turn.least, turn.most, strict=True))
    for out, (x, y), home in product(outs, corners, homes):
        middle = replace(turn, least=(x, y), most=(x, y))
        early, late = _then(out, middle), _then(middle, home)
        yield from (middle, _mean(early, late), _then(early, home))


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
