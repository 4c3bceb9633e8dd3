"""A project's area and clock period, without any tool."""

from math import ceil

from ...host.choice.estimator import Estimator, Forecast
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
    if (rough := _bare_core(design).area * 1e6) > 1.5 * row_area(LARGEST):
        return rough
    parts = census(top_level(design, bus="spi", debug=debug))
    return sum(_AREAS[part] * count for part, count in parts.items())


def clock_period(design: Design) -> int:
    """One that Tiny Tapeout's flow should meet, in ns."""
    steps = ceil(_PERIOD_FACTOR * _bare_core(design).period_ns / _PERIOD_STEP_NS)
    return max(steps * _PERIOD_STEP_NS, _LEAST_PERIOD_NS)


def _bare_core(design: Design) -> Forecast:
    """For the nearest design that the estimator of ``xgcd choose`` knows."""
    kept = ("width", "inverse_only", "steps", "multipliers")
    options = {name: value for name, value in design.options.items() if name in kept}
    plain = Design(engine=design.engine, constant_time=True, **options)
    return Estimator(SKY130, read_measurements()).forecast(plain)
