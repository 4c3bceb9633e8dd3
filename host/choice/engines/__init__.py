"""A module for each engine has the designs to offer, and what their costs grow with."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from ....model import Design
from ..targets import Technology


@dataclass(frozen=True, kw_only=True)
class Costs:
    """A module's ``COSTS``. An estimate is a sum of terms, whose weights are fitted for a target.

    Attributes:
        tunings: The engine's own options, for each design that is worth a look on a target.
        blocks: The DSP blocks and block RAMs that a design takes on an ECP5.
    """

    tunings: Callable[[Technology], Sequence[Mapping[str, Any]]]
    area_terms: Callable[[Design, Technology], Sequence[float]]
    period_terms: Callable[[Design, Technology], Sequence[float]]
    blocks: Callable[[Design], tuple[int, int]]


def costs(engine: str) -> Costs:
    """Those of the engine with this name."""
    found: Costs = import_module(f".{engine}", __package__).COSTS
    return found


def no_blocks(design: Design) -> tuple[int, int]:
    """The ``blocks`` of an engine that is all logic."""
    return 0, 0
