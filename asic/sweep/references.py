"""Others' results, to show beside a sweep's own."""

from collections.abc import Sequence
from dataclasses import dataclass

from .point import Point


@dataclass(frozen=True)
class Reference:
    """A labelled point that the sweep did not measure."""

    label: str
    area_mm2: float
    latency_us: float


#: Design 2 of Sreedhar, Horowitz and Torng at each stage of the estimate. The area is after
#: synthesis, by a script that suits it better than ours. The results page has the other caveats.
PUBLISHED = {
    "synthesis": Reference("published RTL", 0.69, 1.37),
    "placed": Reference("published RTL", 0.69, 2.86),
}


def comparable(points: Sequence[Point]) -> list[Reference]:
    """The published RTL, if some of ``points`` do its job: 255 bits in constant time."""
    stages = {p.stage for p in points if p.cost and (p.design.width, p.mode) == (255, "constant")}
    return [reference for stage, reference in PUBLISHED.items() if stage in stages]
