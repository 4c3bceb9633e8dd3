"""A family of hulls that shrinks by a fixed ratio in each iteration, and its exact check."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product

from ..lib.errors import require
from .loops import LinearLoop, Move, Parity
from .polygon import Point, Polygon


@dataclass(frozen=True, kw_only=True)
class Certificate:
    """The claim that after k iterations, (a, b) lies in M·``ratio``^k·``hull(δ, parity)``.

    M is any bound on the operands. ``hulls`` covers |δ| ≤ ``edge``. Beyond that lie the two tails,
    where a hull is the box around the one at the edge, stretched at each further δ: by ``widen``
    along the value that δ says is larger, and by ``narrow`` along the other.
    """

    loop: LinearLoop
    ratio: Fraction
    edge: int
    widen: Fraction
    narrow: Fraction
    hulls: Mapping[tuple[int, Parity], Polygon]
    _boxes: dict[tuple[int, Parity], Polygon] = field(default_factory=dict, init=False)

    def stretch(self, delta: int) -> tuple[Fraction, Fraction]:
        """The factors along a and b from one box to the next, in the tail on δ's side."""
        return (self.widen, self.narrow) if delta > 0 else (self.narrow, self.widen)

    def nearest(self, delta: int) -> tuple[int, int]:
        """The closest δ that has a stored hull, and its distance."""
        stored = max(-self.edge, min(delta, self.edge))
        return stored, abs(delta - stored)

    def hull(self, delta: int, parity: Parity) -> Polygon:
        """The hull for any δ at all."""
        if abs(delta) <= self.edge:
            return self.hulls[delta, parity]
        if (delta, parity) not in self._boxes:
            stored, distance = self.nearest(delta)
            (x, y), (along_a, along_b) = self.hulls[stored, parity].extent(), self.stretch(delta)
            self._boxes[delta, parity] = Polygon.box(x * along_a**distance, y * along_b**distance)
        return self._boxes[delta, parity]

    @property
    def horizon(self) -> int:
        """A |δ| from which every move leads from a box to a box."""
        return self.edge + 1 + max(abs(move.change) for move in self.loop.moves)

    def states(self) -> Iterator[tuple[int, Parity]]:
        """Every δ up to the horizon, with every parity."""
        return product(range(-self.horizon, self.horizon + 1), self.loop.parities)

    def image(self, move: Move, corner: Point, unit: int) -> tuple[int, int, int]:
        """Where ``move`` takes ``corner/unit``, divided by the ratio, as (x, y, unit)."""
        x, y = move.numerators(*corner)
        down, up = self.ratio.as_integer_ratio()
        return x * up, y * up, (unit << move.shift) * down


def verify(certificate: Certificate) -> None:
    """Prove the certificate's claim by induction on k, or raise :class:`NotProvedError`."""
    require(0 < certificate.ratio < 1, "the hulls do not shrink")
    require(0 < certificate.narrow < 1 <= certificate.widen, "the tails do not narrow")
    require(certificate.edge >= 0, "no hull is stored")
    stored = product(range(-certificate.edge, certificate.edge + 1), certificate.loop.parities)
    for state in stored:
        require(state in certificate.hulls, f"there is no hull for {state}")
        # So that a hull at one scale contains itself at every smaller scale.
        require(certificate.hull(*state).contains(0, 0, 1), f"hull {state} misses the origin")
    _verify_start(certificate)
    _verify_moves(certificate)
    _verify_tails(certificate)


def _verify_start(certificate: Certificate) -> None:
    for parity, region in certificate.loop.starts:
        hull = certificate.hull(0, parity)
        inside = all(hull.contains(x, y, region.unit) for x, y in region.corners)
        require(inside, "the first values can lie outside their hull")


def _verify_moves(certificate: Certificate) -> None:
    """Moves are linear and hulls convex, so it is enough to follow the corners."""
    for delta, parity in certificate.states():
        source = certificate.hull(delta, parity)
        for move in certificate.loop.moves_from(delta, parity):
            target = certificate.hull(move.next_delta(delta), move.after)
            images = (certificate.image(move, corner, source.unit) for corner in source.corners)
            inside = all(target.contains(*image) for image in images)
            require(inside, f"at δ = {delta}, {move} leaves the hulls")


def _verify_tails(certificate: Certificate) -> None:
    """Carry the result at the horizon outwards, by induction on |δ|.

    A move takes one box into another if each new value's half-width covers a weighted sum of the
    old half-widths. That stays true at the next δ if no term grows faster than what covers it.
    """
    for move in certificate.loop.moves:
        delta = -certificate.horizon if move.negative else certificate.horizon
        old, new = certificate.stretch(delta), certificate.stretch(move.next_delta(delta))
        for i, j in product((0, 1), repeat=2):
            require(move.matrix[i][j] == 0 or old[j] <= new[i], f"{move} outgrows the tail")
