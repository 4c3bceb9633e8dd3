"""Polygons that a point cannot leave, whichever of some affine maps are applied to it."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from itertools import product

from ..lib.errors import require
from .loops import Matrix
from .polygon import Point, Polygon

#: Corners lie on a grid of this many points to the unit.
GRID = 1 << 10
#: A region that grows beyond this is taken to have no bound.
_HOPELESS = 8


@dataclass(frozen=True)
class Affine:
    """A point p becomes (``matrix``·p + k)/``divisor``, for any k from ``least`` to ``most``."""

    matrix: Matrix
    least: Point
    most: Point
    divisor: int

    def around(self, corner: Point) -> Iterable[Point]:
        """The corners of a box on the grid that holds every image of a point on the grid."""
        sides = []
        for (p, q), least, most in zip(self.matrix, self.least, self.most, strict=True):
            total = p * corner[0] + q * corner[1]
            low, high = total + least * GRID, total + most * GRID
            sides.append((low // self.divisor, -(-high // self.divisor)))
        return product(sides[0], sides[1])


#: For each state, the maps that can be applied in it, and the state that each leads to.
Graph = Mapping[Hashable, Iterable[tuple[Affine, Hashable]]]


def regions(graph: Graph, first: Hashable, start: Iterable[Point]) -> dict[Hashable, Polygon]:
    """A polygon for each state that ``first`` leads to, such that every map stays within them.

    That of ``first`` holds ``start``. They only grow, until each holds the images of every corner.
    Maps are affine and polygons convex, so they then hold the images of every other point too.
    """
    found: dict[Hashable, Polygon] = {}
    followed: set[tuple[Hashable, Point]] = set()
    images: dict[Hashable, set[Point]] = {first: set(start)}
    while images:
        for state, points in images.items():
            found[state] = Polygon(
                points.union(found[state].corners if state in found else ()), GRID
            )
            require(max(found[state].extent()) < _HOPELESS, "found no bound on the coefficients")
        fresh = {(state, corner) for state in images for corner in found[state].corners} - followed
        followed |= fresh
        images = defaultdict(set)
        for state, corner in fresh:
            for affine, target in graph[state]:
                images[target].update(affine.around(corner))
    return found
