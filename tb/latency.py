"""The cycle counts that an engine promises."""

import gc
import warnings

from amaranth.hdl import UnusedElaboratable

from ..model import Design
from ..model.bounds import budget
from ..rtl import make_engine


def promised_cycles(design: Design) -> list[range]:
    """``Engine.cycles`` for each iteration count, from 0 to the last that the budget allows."""
    # Amaranth warns when it collects hardware that was never built, so that happens here.
    with warnings.catch_warnings(action="ignore", category=UnusedElaboratable):
        counts = range(budget(design).iterations(design.width) + 1)
        table = list(map(make_engine(design).cycles, counts))
        gc.collect()
    return table
