"""The jump engine as the manual gives it."""

from collections.abc import Iterator
from dataclasses import asdict
from itertools import islice

from ...model import Design, Request, jump
from ..lib.facts import Modes, Timeline

NUMBER = 2
#: At 4096 bits, it builds in a fraction of the time with these.
STRESS_OPTIONS = {"steps": 2, "carry_spacing": 32}


def loop_numbers(design: Design) -> str:
    return "fgde" if design.inverse_only else "fgdemn"


def modes(design: Design) -> Modes:
    return Modes(constant_time=True, variable_time=not design.constant_time, montgomery=False)


def trace(design: Design, request: Request) -> Iterator[jump.JumpState]:
    """The model's states, with the multiples that ``design`` takes."""
    return jump.trace(request.a, request.b, design.steps, request.scale, jump.goes_downward(design))


def timeline(design: Design, request: Request, iterations: int) -> Timeline:
    """f and g have had CYCLES − 1 iterations, and the coefficients CYCLES − 2."""
    found: Timeline = {cycle: {} for cycle in range(1, iterations + 3)}
    states = trace(design, request)
    for done, state in enumerate(islice(states, iterations + 1)):
        for name, value in asdict(state).items():
            found[done + (1 if name in ("f", "g") else 2)][name] = value
    return found
