"""What a peripheral's ``CAPABILITIES`` and other constant registers tell of its design.

They leave out most of an engine's tuning, such as the steps per clock, which changes no answer.
"""

from collections.abc import Mapping
from typing import Any

from ...model import Design, DesignError
from ...model.engines import ENGINES, engines_for
from ...model.jobs.kind import JobKind, Reader
from ...model.notation.integers import abridge
from ...model.options import flag
from ..errors import InputError


def design_from(job: JobKind[Any, Any], capabilities: int, read: Reader) -> Design:
    """A design with these capabilities, and the default tuning.

    Raises:
        DesignError: There is none.
    """
    has = job.registers.registers["capabilities"].split(capabilities)
    engines = {ENGINES[name].number: name for name in engines_for(job)}
    if not (engine := engines.get(has["engine"])):
        raise DesignError(f"there is no engine number {has['engine']}")
    fields: dict[str, Any] = dict(zip(job.revealed, job.reveal(has, read), strict=True))
    if not has.get("constant_time", True):
        if not (gap := ENGINES[engine].no_bound):
            raise DesignError(f"every {engine} core can run in constant time")
        fields |= gap.options
    return Design(engine=engine, **fields)


def describe(board: Design) -> str:
    """A board's design in words, without the tuning that it did not tell."""
    tuning = board.description.tuning
    is_told = not tuning or any(f"{{{name}}}" in tuning.label for name in board.job.revealed)
    return board.describe(tuning=is_told, shown=abridge)


def check_agrees(board: Design, fields: Mapping[str, Any]) -> None:
    """Refuse ``fields`` of a design that contradict what a board has told of its own."""
    told = {"engine", *board.job.revealed}
    unbounded = gap.options if (gap := board.description.no_bound) else {}
    for name, value in fields.items():
        if name in unbounded:
            agrees = (value != unbounded[name]) == board.has_bound
        else:
            agrees = name not in told or value == getattr(board, name)
        if not agrees:
            given = f"{'with' if value else 'without'} {flag(name)}"
            given += f" {abridge(str(value))}" if value and value is not True else ""
            raise InputError(f"a design {given} contradicts the board's {describe(board)}")
