"""Finding room for a label beside each point of a plot. All lengths are in one unit."""

import itertools
import math
from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.transforms import Bbox
from numpy.typing import NDArray

#: An x and a y, or a row of them for each of several places.
Spots = NDArray[np.float64]

_MARKER_RADIUS = 5
_MARGIN = 1.5
# How far from its point a label may be. Beyond the first, it needs a line to the point.
_GAPS = (8, 17, 26, 38, 52)
# In degrees, best first. A Pareto front leaves its lower left empty.
_DIRECTIONS = (0, 180, 90, 270, 225, 45, 315, 135, 200, 20, 340, 160, 250, 70, 290, 110)


def place_labels(
    spots: Spots, sizes: Spots, frame: Bbox, lines: Sequence[Spots] = ()
) -> list[Bbox | None]:
    """A box of each size near its spot, or ``None`` where the size has no width or no room.

    Earlier spots choose first. No box leaves ``frame``, or covers a spot, another box, or the line
    from another to its spot. A box crosses one of ``lines``, each given by its corners, only if
    there is no other place for it.
    """
    leaders = np.empty((0, 2))
    sides = (side for line in lines for side in itertools.pairwise(line))
    strokes = np.vstack([leaders, *itertools.starmap(_dots, sides)])
    boxes: list[Bbox | None] = []

    def is_free(box: Bbox, spot: Spots) -> bool:
        others = spots[_length(spots - spot) > 1]
        taken = list(filter(None, boxes))
        # A label with no line must be nearer to its own point than to any other.
        clearance = _GAPS[0] + 2 if _distance(box, spot) < _GAPS[1] else _MARKER_RADIUS + _MARGIN
        line = _leader(spot, box)
        return (
            _distance(box, others) > clearance
            and all(frame.contains(*corner) for corner in box.corners())
            and not box.padded(_MARGIN).count_overlaps(taken)
            and _distance(box, leaders) > _MARGIN
            and all(_distance(other, line) > _MARGIN for other in taken)
            and all(np.all(_length(others - dot) > _MARKER_RADIUS) for dot in line)
        )

    for spot, size in zip(spots, sizes, strict=True):
        choice = None
        candidates = _candidates(spot, size) if size[0] else ()
        for box in (box for box in candidates if is_free(box, spot)):
            choice = choice or box
            if _distance(box, strokes) > _MARGIN:
                choice = box
                break
        boxes.append(choice)
        if choice:
            leaders = np.vstack([leaders, _leader(spot, choice)])
    return boxes


def needs_line(spot: Spots, box: Bbox) -> bool:
    """Whether ``box`` is too far from ``spot`` to be read as its label without one."""
    return _distance(box, spot) > _GAPS[0] + 1


def _candidates(spot: Spots, size: Spots) -> Iterator[Bbox]:
    for gap, angle in itertools.product(_GAPS, np.radians(_DIRECTIONS)):
        direction = np.round([np.cos(angle), np.sin(angle)], 6)
        centre = spot + gap * direction + np.sign(direction) * size / 2
        yield Bbox([centre - size / 2, centre + size / 2])


def _leader(spot: Spots, box: Bbox) -> Spots:
    dots = _dots(spot, spot.clip(box.min, box.max) if needs_line(spot, box) else spot)
    return dots[_length(dots - spot) > _MARKER_RADIUS]


def _dots(start: Spots, end: Spots) -> Spots:
    """Places along a line, too close together for a box to fit between."""
    return np.linspace(start, end, math.ceil(math.dist(start, end) / 3) + 1)


def _distance(box: Bbox, spots: Spots) -> float:
    """How far the nearest of ``spots`` is outside ``box``."""
    return float(np.min(_length(spots - spots.clip(box.min, box.max)), initial=np.inf))


def _length(offsets: Spots) -> NDArray[np.float64]:
    return np.hypot(offsets[..., 0], offsets[..., 1])
