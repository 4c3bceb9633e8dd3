"""``jump`` has a look-ahead that grows with the steps, and adders for each step at each bit."""

from math import log2, sqrt
from typing import Any

from ....model import PRESETS, Design
from ....model.engines.jump import MAX_STEPS
from ..targets import Technology
from . import Costs, no_blocks

# The most that are measured. With 8, a core of only 32 bits takes 22,000 logic cells.
_MOST_FPGA_STEPS = 5


def _tunings(target: Technology) -> list[dict[str, Any]]:
    """Each number of steps, with the adders of the target's preset that is nearest in steps."""
    names = ["inverse255-ecp5"] if target.is_fpga else ["inverse255", "inverse255-fast"]
    tunings = []
    for steps in range(1, (_MOST_FPGA_STEPS if target.is_fpga else MAX_STEPS) + 1):
        _, name = min((abs(PRESETS[name].steps - steps), name) for name in names)
        adders = {key: getattr(PRESETS[name], key) for key in ("carry_spacing", "carry_chains")}
        tunings.append({"steps": steps, **adders})
    return tunings


def _area_terms(design: Design, target: Technology) -> list[float]:
    bits, steps = design.width, design.steps
    second_coefficient = 0 if design.inverse_only else bits * (steps + 2)
    return [1, steps**2, bits, bits * steps, second_coefficient]


def _period_terms(design: Design, target: Technology) -> list[float]:
    """The selects fan out to every bit. On an FPGA they also cross the core on slow wires."""
    bits, steps = design.width * (2 if design.inverse_only else 3), design.steps
    return [1, steps, steps**2, sqrt(bits * steps) if target.is_fpga else log2(bits)]


COSTS = Costs(
    tunings=_tunings, area_terms=_area_terms, period_terms=_period_terms, blocks=no_blocks
)
