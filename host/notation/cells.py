"""One value of a CSV or JSON file, as spreadsheets and scripts write it."""

import json
import re

from ...model.notation.integers import abridge
from ..errors import InputError

# Two ways to stop a spreadsheet from rounding a long number: ="123" and '123. 'hff is Verilog's.
_KEPT_AS_TEXT = re.compile(r"""="(.*)"|'(?![hH])(.*?)'?""")


class JsonNumber(str):
    """A JSON number. It stays text, so that it is never rounded."""


def describe(cell: object) -> str:
    """A JSON value that is not a string, for a message."""
    if isinstance(cell, list | tuple):
        return "a list" if isinstance(cell, list) else "an object"
    return abridge(cell) if isinstance(cell, JsonNumber) else json.dumps(cell)


def unwrapped(cell: str) -> str:
    """The text of ``cell``, without spaces or a spreadsheet's marks around it."""
    cell = cell.strip()
    wrapped = _KEPT_AS_TEXT.fullmatch(cell)
    return (wrapped[1] or wrapped[2] or "") if wrapped else cell


def as_text(column: str, cell: object) -> str:
    """``cell``, which must be a string or a :class:`JsonNumber`."""
    if not isinstance(cell, str):
        raise InputError(f"{column} is {describe(cell)}, not an integer")
    return cell
