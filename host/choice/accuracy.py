"""How far the estimates are from the measurements that were left out of their fit."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from .estimator import Estimator
from .measurements import Measurement


@dataclass(frozen=True, kw_only=True)
class Accuracy:
    """The errors on some designs, without their signs, as shares of what was measured."""

    designs: int
    least_width: int
    most_width: int
    area_mean: float
    area_worst: float
    latency_mean: float
    latency_worst: float

    @classmethod
    def of(cls, estimator: Estimator, rows: Sequence[Measurement]) -> Self:
        """On at least one row."""
        pairs = [errors(estimator, row) for row in rows]
        areas, latencies = ([abs(error) for error in each] for each in zip(*pairs, strict=True))
        return cls(
            designs=len(rows),
            least_width=min(row.design.width for row in rows),
            most_width=max(row.design.width for row in rows),
            area_mean=sum(areas) / len(rows),
            area_worst=max(areas),
            latency_mean=sum(latencies) / len(rows),
            latency_worst=max(latencies),
        )


def errors(estimator: Estimator, row: Measurement) -> tuple[float, float]:
    """Those of the area and the latency. The cycles are exact, so the second is the period's."""
    forecast = estimator.forecast(row.design)
    return forecast.area / row.area - 1, forecast.period_ns / row.period_ns - 1


def held_out_accuracy(estimator: Estimator) -> Accuracy:
    """On every design that is held out at the target's last stage."""
    stage = estimator.target.last_stage
    return Accuracy.of(estimator, [row for row in estimator.held_out if row.stage == stage])
