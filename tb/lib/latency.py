"""The cycle counts that an engine promises."""

from ...model import Design, Request
from ...model.stimulus.counts import worst_case
from ...rtl import make_engine


def promised_cycles(design: Design) -> list[range]:
    """``Engine.cycles`` for each iteration count, from 0 to the last that the budget allows."""
    return list(map(make_engine(design).cycles, range(worst_case(design) + 1)))


def fixed_count(design: Design, request: Request) -> int | None:
    """The iterations that ``request`` takes whatever its operands, or ``None`` if they decide."""
    if design.with_step_count and request.iterations:
        return request.iterations
    if design.constant_time or (design.has_mode and request.constant_time):
        return worst_case(design, request.operand_bits)
    return None
