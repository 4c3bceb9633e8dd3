"""Others' results, to show beside a sweep's own."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from .point import Point, plotted_stages


@dataclass(frozen=True)
class Reference:
    """A labelled point that the sweep did not measure."""

    label: str
    area_mm2: float
    latency_us: float


#: Design 2 of Sreedhar, Horowitz and Torng at each stage of the estimate. The area is after
#: synthesis, by a script that suits it better than ours, and its repair aims lower: at half the
#: placed period. The results page has the other caveats.
PUBLISHED = {
    "synthesis": Reference("published RTL", 0.69, 1.37),
    "placed": Reference("published RTL", 0.69, 2.86),
    "repaired": Reference("published RTL", 0.69, 1.61),
}
_PUBLISHED_JOB = (255, "constant", "")


def comparable(points: Sequence[Point]) -> list[Reference]:
    """The published RTL, at the stage of each point that does its job.

    That is 255 bits in constant time, with any modulus. Among several stages, each is named.
    """
    stages = {
        point.stage
        for point in points
        if point.cost and (point.design.width, point.mode, point.design.modulus) == _PUBLISHED_JOB
    }
    is_mixed = len(plotted_stages(points)) > 1
    return [
        replace(reference, label=f"{reference.label}, {stage}") if is_mixed else reference
        for stage, reference in PUBLISHED.items()
        if stage in stages
    ]
