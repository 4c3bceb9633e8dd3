"""What an engine says about itself. Nothing here has a default, so a gap is an error."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from ..bounds import Budget
from ..jobs import GCD, JobKind
from ..options import Option, options_of

if TYPE_CHECKING:
    from ..design import Design


class Tuning(NamedTuple):
    """An engine's own numbers: in words, as a format for a plot's label, and that label's key."""

    words: Callable[[Design], str]
    label: str
    legend: str


class NoBound(NamedTuple):
    """The designs that have all these ``options`` cannot run in constant time, for ``reason``."""

    options: Mapping[str, object]
    reason: str


@dataclass(frozen=True, kw_only=True)
class Description:
    """All that the tools know of an engine without building it.

    Attributes:
        summary: Follows its name in the command line's help.
        number: Identifies it in CAPABILITIES. It is from 1 to 15, and never changes.
        job: The kind of job that it does.
        widths: Those that it can be built for, or ``None`` if its size is not a width.
        groups: The dataclasses that hold its options. The very first option gives its size.
        settle: Refuses options that do not go together, and returns the values that follow from
            them, such as ``constant_time`` if it has no early exit, or ``inverse_only``.
        tuning: ``None`` only if it has no numbers of its own.
        no_bound: ``None`` if every design has a proved worst case.
        model: The golden model: the result that a design gives to a request.
        has_ram: Whether a design has memories, which it overwrites itself after a wipe.
        has_multipliers: Whether it has multipliers that an FPGA's DSP blocks should take.
    """

    summary: str
    number: int
    job: JobKind[Any, Any]
    widths: range | None
    groups: tuple[type, ...]
    settle: Callable[[Design], Mapping[str, object]]
    tuning: Tuning | None
    no_bound: NoBound | None
    model: Callable[[Design, Any], Any]
    has_ram: Callable[[Design], bool]
    has_multipliers: Callable[[Design], bool]

    @cached_property
    def options(self) -> Mapping[str, Option]:
        """Its options, by name."""
        return options_of(*self.groups)

    @property
    def size_option(self) -> str:
        """The option that every design must give."""
        return next(iter(self.options))


@dataclass(frozen=True, kw_only=True)
class GcdDescription(Description):
    """An engine that finds integer GCDs and inverses.

    Attributes:
        budget: The iterations that a design allows a job.
        has_montgomery: Whether a request can ask a design for an inverse in Montgomery form.
    """

    job: JobKind[Any, Any] = field(default=GCD, init=False)
    budget: Callable[[Design], Budget]
    has_montgomery: Callable[[Design], bool]


def never(design: Design) -> bool:
    """The answer of an engine none of whose designs has the thing."""
    return False
