"""The short-iteration engine as the manual gives it."""

from itertools import islice

from ...model import Design, Request, sict
from ...model.bounds import Budget
from ..lib.facts import Modes, Timeline

NUMBER = 3
#: One iteration for each bit.
SHORT_BUDGET = Budget(cost=1, slack=0, unit=1)


def loop_numbers(design: Design) -> list[str]:
    fields = ("value", "x") if design.inverse_only else ("value", "x", "y")
    return [f"{row}_{field}" for field in fields for row in ("halved", "kept")]


def modes(design: Design) -> Modes:
    return Modes(constant_time=True, variable_time=False, montgomery=design.inverse_only)


def timeline(design: Design, request: Request, iterations: int) -> Timeline:
    """The numbers are whole only between passes, and the first pass is no iteration."""
    needed = design.width + (2 if design.inverse_only else 3)
    digit_bits = max(4, -(-needed // 20))
    cycles_per_pass = -(-needed // digit_bits)
    return {
        (done + 1) * cycles_per_pass: {
            f"{row}_{field}": value
            for row, entries in state._asdict().items()
            for field, value in entries._asdict().items()
        }
        for done, state in enumerate(islice(sict.trace(request.a, request.b), iterations + 1))
    }


def iterations(design: Design, request: Request) -> int:
    return sict.iterations(request.a, request.b)
