"""Convex polygons in exact arithmetic."""

from collections.abc import Iterable
from fractions import Fraction

from ..lib.errors import require

Point = tuple[int, int]


class Polygon:
    """The convex hull of some points, whose coordinates are integers divided by ``unit``."""

    def __init__(self, points: Iterable[Point], unit: int = 1) -> None:
        ordered = sorted(set(points))
        self.unit = unit
        #: Anticlockwise.
        self.corners = (*_chain(ordered)[:-1], *_chain(reversed(ordered))[:-1])
        require(unit > 0 and len(self.corners) >= 3, "a polygon has no area")
        following = (*self.corners[1:], self.corners[0])
        # Each side as (p, q, r), with the inside where p·x + q·y ≤ r.
        self._sides = [
            ((y1 - y0) * unit, (x0 - x1) * unit, x0 * y1 - x1 * y0)
            for (x0, y0), (x1, y1) in zip(self.corners, following, strict=True)
        ]

    @classmethod
    def box(cls, x: Fraction, y: Fraction) -> "Polygon":
        """The rectangle with corners (±x, ±y)."""
        right, top = x.numerator * y.denominator, y.numerator * x.denominator
        corners = [(right, top), (-right, top), (-right, -top), (right, -top)]
        return cls(corners, x.denominator * y.denominator)

    def contains(self, x: int, y: int, unit: int) -> bool:
        """Whether (x, y)/unit lies inside or on the boundary. ``unit`` must be positive."""
        return all(p * x + q * y <= r * unit for p, q, r in self._sides)

    def gauge(self, x: int, y: int) -> int:
        """The least scale at which this holds (x, y), rounded down. The origin must be inside."""
        return max((p * x + q * y) // r for p, q, r in self._sides)

    def extent(self) -> tuple[Fraction, Fraction]:
        """The largest |x| and the largest |y|."""
        return (
            Fraction(max(abs(x) for x, _ in self.corners), self.unit),
            Fraction(max(abs(y) for _, y in self.corners), self.unit),
        )


def _chain(ordered: Iterable[Point]) -> list[Point]:
    """Half of the hull, by Andrew's monotone chain: the points at which the path turns left."""
    chain: list[Point] = []
    for x, y in ordered:
        while len(chain) >= 2:
            (x0, y0), (x1, y1) = chain[-2:]
            if (x1 - x0) * (y - y0) > (y1 - y0) * (x - x0):
                break
            chain.pop()
        chain.append((x, y))
    return chain
