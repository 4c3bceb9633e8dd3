"""One design's figures in a sweep, and which of them no other design beats."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...model import Design
from ..estimate import STAGES

#: Besides a modulus, the options that say what a core does. The others say how it does that.
TASK_OPTIONS = (
    *("width", "inverse_only", "self_check"),
    *("with_scale", "with_step_count", "with_raw_state"),
)


@dataclass(frozen=True, kw_only=True)
class Point:
    """A design and what was measured of it. A figure that was not measured is ``None``.

    Attributes:
        mode: ``"constant"`` or ``"variable"``, the kind of time in which the jobs ran.
        cycles: The mean of the clocks from request to result. ``iterations`` is a mean too.
        stage: The estimate's stage, from which ``cells``, ``area_um2`` and ``period_ns`` come.
            The figures that are named after a stage are there if it got that far.
        error: Why the measuring stopped early.
    """

    design: Design
    preset: str | None = None
    mode: str
    samples: int
    seed: int
    cycles: float | None = None
    cycles_min: int | None = None
    cycles_max: int | None = None
    iterations: float | None = None
    stage: str | None = None
    flip_flops: int | None = None
    cells: int | None = None
    area_um2: int | None = None
    period_ns: float | None = None
    synthesis_area_um2: int | None = None
    synthesis_period_ns: float | None = None
    placed_area_um2: int | None = None
    placed_period_ns: float | None = None
    error: str | None = None

    @property
    def latency_us(self) -> float | None:
        """Cycles × period."""
        if self.cycles is None or self.period_ns is None:
            return None
        return self.cycles * self.period_ns / 1000

    @property
    def cost(self) -> tuple[float, float] | None:
        """The latency in µs and the area in mm², if both are known."""
        if self.latency_us is None or self.area_um2 is None:
            return None
        return self.latency_us, self.area_um2 / 1e6

    @property
    def task(self) -> tuple[object, ...]:
        """What two points must share for one to replace the other, and their figures to compare."""
        options = (getattr(self.design, name) for name in TASK_OPTIONS)
        return self.mode, self.stage, self.design.built_in_modulus, *options


def plotted_stages(points: Sequence[Point]) -> list[str]:
    """The stages from which the costs of ``points`` come, in the order of the flow."""
    return [stage for stage in STAGES if any(p.cost and p.stage == stage for p in points)]


def pareto_front(points: Sequence[Point]) -> list[Point]:
    """The points that no other with the same task matches in both costs and beats in one."""
    costs = [(point, point.cost) for point in points if point.cost]
    return [
        point
        for point, own in costs
        if not any(
            rival.task == point.task and other != own and other[0] <= own[0] and other[1] <= own[1]
            for rival, other in costs
        )
    ]
