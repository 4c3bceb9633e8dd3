"""The cycle counts that an engine promises."""

from ..model import Design
from ..model.bounds import budget
from ..rtl import make_engine


def promised_cycles(design: Design) -> list[range]:
    """``Engine.cycles`` for each iteration count, from 0 to the last that the budget allows."""
    counts = range(budget(design).iterations(design.width) + 1)
    return list(map(make_engine(design).cycles, counts))
