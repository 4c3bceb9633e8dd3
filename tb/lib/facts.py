"""What each engine states in ``tb/<engine>/facts.py``, apart from the code under test."""

from collections.abc import Sequence
from importlib import import_module
from typing import NamedTuple, Protocol

from ...model import Design, Request
from ...model.engines import engines_for
from ...model.jobs import GCD
from .sources import SOURCES

#: By CYCLES, which counts from 1, the numbers that a pause there must show. A number is left out
#: where it means nothing.
Timeline = dict[int, dict[str, int]]


class Modes(NamedTuple):
    """What a request can ask of a core."""

    constant_time: bool
    variable_time: bool
    montgomery: bool


class Facts(Protocol):
    """The module's names. An engine for another kind of job than integers has only ``NUMBER``.

    One that has no debug mode needs neither ``loop_numbers`` nor ``timeline``.

    It may add ``STRESS_OPTIONS`` for wide cores, and what ``tb/gcd/short_budget.py`` asks for.
    """

    #: The engine's, in CAPABILITIES.
    NUMBER: int

    def loop_numbers(self, design: Design) -> Sequence[str]:
        """The names of the loop's numbers, in the order of DEBUG_SELECT."""

    def modes(self, design: Design) -> Modes:
        """What CAPABILITIES must say of ``design``."""

    def timeline(self, design: Design, request: Request, iterations: int) -> Timeline:
        """What pauses show of a job with good operands, whose ITERATIONS will be ``iterations``."""


def facts_of(engine: str) -> Facts:
    """The module of ``engine``."""
    found: Facts = import_module(f"..{engine}.facts", __package__)
    return found


#: Those that have the module. A test fails for any other.
INTEGER_ENGINES = [name for name in engines_for(GCD) if (SOURCES / f"tb/{name}/facts.py").exists()]
