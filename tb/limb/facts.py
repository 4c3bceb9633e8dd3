"""The limb engine as the manual gives it."""

from ...model import Design, Request
from ...model.bounds import Budget
from ...model.limb.core import trace
from ..lib.facts import Modes

NUMBER = 6
#: One pass for each 16 bits, which is one divstep for each bit.
SHORT_BUDGET = Budget(cost=16, slack=0, unit=1)
FEWEST_SHORT_BITS = 45


def modes(design: Design) -> Modes:
    return Modes(constant_time=True, variable_time=False, montgomery=False)


def iterations(design: Design, request: Request) -> int:
    return next(count for count, state in enumerate(trace(request.a, request.b)) if not state.g)
