"""Which designs to offer."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, log

from .estimator import Forecast
from .targets import Technology

#: The most designs on a shortlist.
LENGTH = 5


@dataclass(frozen=True, kw_only=True)
class Allowance:
    """The most that a user can spend. The area is in the target's unit."""

    area: float = inf
    latency_us: float = inf
    dsp_blocks: float = inf

    def excess(self, forecast: Forecast) -> float:
        """The logarithm of the larger share that a design takes of the area or of the latency."""
        return max(
            log(forecast.area) - log(self.area), log(forecast.latency_us) - log(self.latency_us)
        )


@dataclass(frozen=True)
class Shortlist:
    """The designs on offer, from the smallest, each with what it is the best at.

    Unless they ``fit`` the allowance, there is only the nearest.
    """

    offers: dict[Forecast, list[str]]
    fits: bool


def choose(
    forecasts: Sequence[Forecast], target: Technology, allowance: Allowance, *, every: bool = False
) -> Shortlist:
    """A few of the designs that no other beats, or ``every`` one.

    Not even the nearest is too large for every ECP5, or has too many DSP blocks.
    """
    possible = _unbeaten(
        [
            each
            for each in forecasts
            if (each.ecp5 or not target.is_fpga) and each.dsp_blocks <= allowance.dsp_blocks
        ]
    )
    front = [each for each in possible if allowance.excess(each) <= 0]
    if not front:
        return Shortlist({min(possible, key=allowance.excess): ["nearest"]}, fits=False)
    winners = {
        "smallest": min(front, key=lambda each: each.area),
        "least area × latency": min(front, key=lambda each: each.area * each.latency_us),
        "fastest": min(front, key=lambda each: each.latency_us),
    }
    offered = front if every else _spread(front, set(winners.values()))
    merits = {each: [name for name, best in winners.items() if best is each] for each in offered}
    return Shortlist(merits, fits=True)


def _unbeaten(forecasts: Sequence[Forecast]) -> list[Forecast]:
    """Those that no other matches in area, latency and DSP blocks alike, from the smallest."""
    front: list[Forecast] = []
    for new in sorted(forecasts, key=lambda each: (each.area, each.latency_us, each.dsp_blocks)):
        if not any(
            old.latency_us <= new.latency_us and old.dsp_blocks <= new.dsp_blocks for old in front
        ):
            front.append(new)
    return front


def _spread(front: Sequence[Forecast], taken: set[Forecast]) -> list[Forecast]:
    """Fills a shortlist, each time with the design that is least like those already ``taken``."""

    def novelty(new: Forecast) -> float:
        return min(
            abs(log(new.area / old.area)) + abs(log(new.latency_us / old.latency_us))
            for old in taken
        )

    for _ in range(LENGTH - len(taken)):
        taken.add(max(front, key=novelty))
    return [each for each in front if each in taken]
