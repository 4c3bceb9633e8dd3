"""A sweep's points as CSV, which holds all that the plot is drawn from."""

import csv
import math
from collections.abc import Mapping, Sequence
from dataclasses import MISSING, fields
from pathlib import Path
from typing import Any, get_args, get_type_hints

from ...host import InputError
from ...host.batch.records import RecordFile
from ...host.notation.cells import as_text
from ...host.notation.numbers import quote
from ...model import Design, DesignError
from ...model.engines import owners
from ..estimate import STAGES
from .point import Point, pareto_front
from .space import SWEPT_OPTIONS

_FIGURES = [field for field in fields(Point) if field.name != "design"]
_DERIVED = ("latency_us", "area_latency_mm2_us", "pareto")

COLUMNS = (
    "preset",
    "engine",
    *SWEPT_OPTIONS,
    *(field.name for field in _FIGURES if field.name not in ("preset", "error")),
    *_DERIVED,
    "error",
)

# Version 1 of the file has these, so a default for one would be a guess. A file that lacks a later
# option is from before it, when every design had its default.
_FIRST_OPTIONS = (
    *("engine", "width", "even", "odd", "constant_time", "inverse_only", "late_selects"),
    *("precomputed_control", "steps", "carry_spacing"),
    *("with_scale", "with_step_count", "with_raw_state"),
)
_TYPES = get_type_hints(Design) | get_type_hints(Point)
_BOOLEANS = {"true": True, "false": False}
_FORMS = {
    bool: "true or false",
    int: "a whole number, with no grouping",
    float: "a number like 1234.5, with a point for any decimals",
}
_POSITIVE = ("cycles", "area_um2", "period_ns")
_NEEDED = ("engine", *_POSITIVE)
_WORDS = {"mode": ("constant", "variable"), "stage": ("", *STAGES)}


def write_csv(points: Sequence[Point], file: Path) -> None:
    """A row for each point. Other engines' options and unmeasured figures are left empty."""
    front = {point.design for point in pareto_front(points)}
    with file.open("w", encoding="utf-8", errors="replace", newline="") as output:
        writer = csv.DictWriter(output, COLUMNS, lineterminator="\n")
        writer.writeheader()
        for point in points:
            row = {"engine": point.design.engine, **point.design.options}
            row |= {field.name: getattr(point, field.name) for field in _FIGURES}
            if point.cost:
                derived = (point.latency_us, math.prod(point.cost), point.design in front)
                row |= zip(_DERIVED, derived, strict=True)
            writer.writerow({name: _text(value) for name, value in row.items()})


def read_csv(file: Path) -> list[Point]:
    """The points in a file from ``write_csv``. Rows may have been removed, or added from others.

    It may have been saved again in any form that a batch file can have.

    Raises:
        InputError: The file cannot be read, or is not such a file.
    """
    others = [name for name in COLUMNS if name not in _NEEDED]

    def parse(cells: list[object]) -> Point:
        named = zip((*_NEEDED, *others), cells, strict=True)
        try:
            return _point({name: as_text(name, cell).strip() for name, cell in named})
        except DesignError as error:
            raise InputError(str(error)) from None

    return list(RecordFile(str(file), _NEEDED, others).read(parse))


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.6f}".rstrip("0").rstrip(".")
    return "" if value is None else " ".join(str(value).splitlines())


def _point(row: Mapping[str, str]) -> Point:
    own = ["engine", *(name for name in SWEPT_OPTIONS if row["engine"] in owners(name))]
    needed = [name for name in own if name in _FIRST_OPTIONS]
    needed += [field.name for field in _FIGURES if field.default is MISSING]
    # An area with no stage could land on a front with those of any other.
    needed += ["stage"] * bool(row["area_um2"])
    if empty := [name for name in needed if not row[name]]:
        raise InputError(f"{empty[0]} is empty or missing")
    point = Point(design=Design(**_values(row, own)), **_values(row, [f.name for f in _FIGURES]))
    for name in _POSITIVE:
        value = getattr(point, name)
        if value is not None and not 0 < value < 1e15:
            raise InputError(f"{name} is {value}, which no core can have")
    for name, allowed in _WORDS.items():
        if row[name] not in allowed:
            raise InputError(f"{name} cannot be {quote(row[name])}")
    return point


def _values(row: Mapping[str, str], wanted: Sequence[str]) -> dict[str, Any]:
    """The cells for the fields ``wanted``, as their types. Empty ones are left out."""
    values = {}
    for name in wanted:
        kind: Any = next(iter(get_args(_TYPES[name])), _TYPES[name])
        if text := row[name]:
            try:
                number = text.removesuffix(".0") if kind is int or name == "modulus" else text
                values[name] = _BOOLEANS[text.lower()] if kind is bool else kind(number)
            except (KeyError, ValueError):
                raise InputError(f"{name} cannot be {quote(text)}: write {_FORMS[kind]}") from None
    return values
