"""Printing jobs' results, as JSON, lines or CSV, and builds' reports.

A result is its fields, by name. Each goes out whole and at once, since the next job may take hours.
"""

from collections.abc import Mapping
from json import dumps

from ..host.flows.report import Report
from ..host.notation.numbers import decimal
from .streams import write_lines

#: A list holds a polynomial's coefficients, and text is printed as it is.
Fields = Mapping[str, int | str | list[int] | None]

NO_INVERSE = 1

_COUNTS = ("cycles", "iterations")


def print_one(fields: Fields, *, json: bool) -> int:
    """Print a single job's result, as an object or a line per field. Returns the exit status."""
    lines = (f"{name:<12}{_text(value, f'no {name}')}" for name, value in fields.items())
    write_lines(_as_json(fields) if json else "\n".join(lines))
    return NO_INVERSE if None in fields.values() else 0


def print_row(fields: Fields, *, first: bool, json: bool) -> None:
    """Print a batch's result: one object, or else a row of CSV, the ``first`` under a header."""
    header = ",".join(fields) + "\n" if first and not json else ""
    write_lines(header + (_as_json(fields) if json else _as_row(fields)))


def print_report(report: Report, rows: Mapping[str, str], *, json: bool) -> None:
    """Print ``report`` as one JSON object, or else the design and the summary's ``rows``."""
    if json:
        write_lines(dumps(report.to_json()))
        return
    width = max(map(len, rows))
    write_lines(report.design, *(f"  {label:<{width}}  {text}" for label, text in rows.items()))


def _as_json(fields: Fields) -> str:
    """Big integers are ``0x`` strings, which no JSON reader rounds."""
    return dumps(
        {
            name: hex(value) if isinstance(value, int) and name not in _COUNTS else value
            for name, value in fields.items()
        }
    )


def _as_row(fields: Fields) -> str:
    return ",".join(_text(value, "none") for value in fields.values())


def _text(value: int | str | list[int] | None, missing: str) -> str:
    if value is None:
        return missing
    if isinstance(value, str):
        return value
    return decimal(value) if isinstance(value, int) else " ".join(map(str, value))
