"""The three ways to print a job's result. Each takes the result's fields, by name."""

import json
from collections.abc import Mapping

from ..host.numbers import decimal

Fields = Mapping[str, int | None]

_COUNTS = ("cycles", "iterations")


def as_json(fields: Fields) -> str:
    """One object, with big integers as ``0x`` strings, which no JSON reader rounds."""
    return json.dumps(
        {
            name: value if value is None or name in _COUNTS else hex(value)
            for name, value in fields.items()
        }
    )


def as_lines(fields: Fields) -> str:
    """A line for each field."""
    return "\n".join(
        f"{name:<12}{f'no {name}' if value is None else decimal(value)}"
        for name, value in fields.items()
    )


def as_row(fields: Fields) -> str:
    """A row of CSV."""
    return ",".join("none" if value is None else decimal(value) for value in fields.values())
