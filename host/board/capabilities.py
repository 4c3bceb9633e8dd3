"""What a peripheral's ``CAPABILITIES`` register tells of its design.

It leaves out the engine's tuning, such as the steps per clock, which changes no answer.
"""

from collections.abc import Mapping
from typing import Any

from ...model import Design, DesignError
from ...model.registers import ENGINE_NUMBERS, REGISTERS
from ..errors import InputError

_SWITCHES = ("constant_time", "inverse_only", "with_scale", "with_step_count", "with_raw_state")


def design_from(capabilities: int) -> Design:
    """A design with these capabilities, and the default tuning.

    Raises:
        DesignError: There is none.
    """
    has = {
        field.name: (capabilities & field.mask) >> field.offset
        for field in REGISTERS["capabilities"].fields
    }
    engines = {number: name for name, number in ENGINE_NUMBERS.items()}
    if has["engine"] not in engines:
        raise DesignError(f"there is no engine number {has['engine']}")
    return Design(
        engine=engines[has["engine"]],
        width=has["width"],
        odd=Design.odd if has["constant_time"] else 2,
        constant_time=not has["variable_time"],
        inverse_only=not has["bezout"],
        with_scale=bool(has["scale"]),
        with_step_count=bool(has["step_count"]),
        with_raw_state=bool(has["raw_state"]),
    )


def describe(board: Design) -> str:
    """A board's design in words, without the tuning that it did not tell."""
    return str(board).replace(f"{board.tuning}, ", "") if board.tuning else str(board)


def check_agrees(board: Design, fields: Mapping[str, Any]) -> None:
    """Refuse ``fields`` of a design that contradict what a board has told of its own."""
    for name, value in fields.items():
        if name == "odd":
            agrees = (value != 2) == board.has_bound
        else:
            agrees = name not in ("engine", "width", *_SWITCHES) or value == getattr(board, name)
        if not agrees:
            option = "--" + name.replace("_", "-")
            if name in _SWITCHES:
                given = f"{'with' if value else 'without'} {option}"
            else:
                given = f"with {option} {value}"
            raise InputError(f"a design {given} contradicts the board's {describe(board)}")
