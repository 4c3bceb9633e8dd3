"""The ``jump`` engine's table, and how large its numbers can grow.

An iteration maps a column by a jump's matrix, adds k times an operand to each row, and divides by
2^K. Here any jump that η allows may be taken, with any k that its rows allow, on real numbers.
"""

from fractions import Fraction
from functools import cache
from itertools import product
from random import Random

from xgcd.model import divsteps

from ..lib.errors import require
from .excursions import graph
from .regions import GRID, regions

#: The real numbers strictly between two limits.
Interval = tuple[Fraction | int, Fraction | int]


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
    steps: int, sign: int, claims: tuple[Interval, Interval], *, downward: bool = False
) -> None:
    """Prove that the two entries of a column, as in :func:`ranges`, stay within ``claims``."""
    found = ranges(steps, sign, downward=downward)
    for (low, high), (least, most) in zip(found, claims, strict=True):
        reach = f"({float(low):.3f}, {float(high):.3f})"
        complaint = f"with {steps} steps, a coefficient may fill {reach}, not ({least}, {most})"
        require(least <= low and high <= most, complaint)


@cache
def ranges(steps: int, sign: int, *, downward: bool = False) -> tuple[Interval, Interval]:
    """The intervals that hold a column's two entries, after any number of iterations.

    The column starts as (0, s) or (s, 0), and takes ``sign``·k times an operand. The unit is any
    positive number that is at least s and the operand: a smaller operand only brings k nearer to 0.
    If the multiples go ``downward``, it must be at least 2·s. It is then a built-in modulus, which
    is at least 3, and s is 1.

    The starts lie in the interior of the first region. No matrix is singular, so an iteration
    takes an interior point to an interior point, and the limits are never met.
    """
    check_matrices(steps)
    # The regions hold the column times its sign.
    reach = sign * ((GRID // 2 if downward else GRID) + 3)
    start = [(-sign, -sign), (reach, -sign), (-sign, reach)]
    polygons = regions(graph(steps, downward=downward), 0, start).values()
    corners = [(sign * x, sign * y) for polygon in polygons for x, y in polygon.corners]
    first, second = (
        (Fraction(min(axis), GRID), Fraction(max(axis), GRID))
        for axis in zip(*corners, strict=True)
    )
    return first, second
