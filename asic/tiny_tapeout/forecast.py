"""A project's area and clock period, without any tool."""

from functools import cache
from math import ceil

from ...host.choice.engines import costs
from ...host.choice.estimator import Estimator, candidates
from ...host.choice.measurements import read_measurements
from ...host.choice.targets import SKY130
from ...model import Design
from ...rtl.writer.export import top_level
from .census import census
from .tiles import LARGEST, row_area

# In µm², for each part that `census` counts. docs/builds/tiny-tapeout.md says how they were fitted.
_AREAS = {"flip_flop": 22.6, "ram": 48.2, "gate": 6.0, "adder": 21.1, "table": 0.5, "product": 52.1}

# The template's 50 MHz. The pads allow little more.
_LEAST_PERIOD_NS = 20
_PERIOD_STEP_NS = 5
# The estimator's period is for the typical corner and logic that is mapped for speed. LibreLane's
# slow corner has needed up to 3.8 times that, and Tiny Tapeout's flow maps for area.
_PERIOD_FACTOR = 5


def cell_area(design: Design, *, debug: bool = False) -> float:
    """That of the whole top after LibreLane's synthesis, in µm².

    A core that is far too large would take long to count, and gets the bare core's figure.
    """
    rough = _estimator().forecast(design).area * 1e6 if is_measured(design) else 0
    if rough > 1.5 * row_area(LARGEST):
        return rough
    parts = census(top_level(design, bus="spi", debug=debug))
    return sum(_AREAS[part] * count for part, count in parts.items())


def clock_period(design: Design) -> int:
    """One that Tiny Tapeout's flow should meet, in ns, or the least unless it ``is_measured``."""
    typical_ns = _estimator().forecast(design).period_ns if is_measured(design) else 0
    steps = ceil(_PERIOD_FACTOR * typical_ns / _PERIOD_STEP_NS)
    return max(steps * _PERIOD_STEP_NS, _LEAST_PERIOD_NS)


def is_measured(design: Design) -> bool:
    """Whether the estimator of ``xgcd choose`` has a fit for its engine."""
    return design.engine in _estimator().fits


def unseen_options(design: Design) -> list[str]:
    """Those in which it differs from the nearest design that its engine's fit is for."""
    terms = costs(design.engine).period_terms

    def differences(other: Design) -> list[str]:
        options = design.options.items()
        return [n for n, value in options if value != getattr(other, n) and n != "constant_time"]

    def distance(other: Design) -> tuple[bool, int]:
        return terms(other, SKY130) != terms(design, SKY130), len(differences(other))

    known = candidates(design.engine, SKY130, design.width, inverse_only=design.inverse_only)
    return differences(min(known, key=distance))


@cache
def _estimator() -> Estimator:
    return Estimator(SKY130, read_measurements())
