"""The plus-minus engine as the manual gives it."""

from dataclasses import asdict
from itertools import islice

from ...model import Design, Request, pm
from ...model.bounds import UNITS_PER_BIT, Budget
from ..lib.facts import Modes, Timeline

NUMBER = 1
#: Three iterations for every four operand bits.
SHORT_BUDGET = Budget(cost=4 * UNITS_PER_BIT // 3, slack=0)


def loop_numbers(design: Design) -> str:
    return "abuy" if design.inverse_only else "abuymn"


def modes(design: Design) -> Modes:
    return Modes(design.odd > 2, variable_time=not design.constant_time, montgomery=False)


def timeline(design: Design, request: Request, iterations: int) -> Timeline:
    """The numbers have had CYCLES − 2 iterations, or fewer if the core first triples an operand."""
    lead = 2
    if 8 in (design.even, design.odd) and design.width >= 16:
        lead = 3 if design.width <= 270 else 5
    states = islice(pm.trace(request.a, request.b, design.even, design.odd), iterations + 1)
    return {cycle: asdict(state) for cycle, state in enumerate(states, lead)}


def iterations(design: Design, request: Request) -> int:
    return pm.iterations(request.a, request.b, design.even, design.odd)
