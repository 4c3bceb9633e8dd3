"""The stored measurements, which ``scripts/choose`` makes."""

import csv
import io
import json
from collections.abc import Iterable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from ...model import Design
from ..tools.files import write_whole

STORED = Path(__file__).with_name("measurements.csv")


@dataclass(frozen=True, kw_only=True)
class Measurement:
    """One design on one target.

    Attributes:
        held_out: It is left out of the fit, to find the fit's error.
        area: In the target's unit.
        source: The stored report or sweep that it is copied from, or else a hash of the Verilog.
        tools: Their versions. A sweep does not record them.
    """

    target: str
    design: Design
    held_out: bool
    stage: str
    cycles: int
    area: float
    period_ns: float
    dsp_blocks: int = 0
    block_rams: int = 0
    source: str
    tools: str


_COLUMNS = [field.name for field in fields(Measurement)]
_TEXTS = ("target", "stage", "source", "tools")


def spelling(design: Design) -> str:
    """As in ``sict width=64 constant_time=true``."""
    options = (f"{name}={json.dumps(value)}" for name, value in design.named_options.items())
    return " ".join([design.engine, *options])


def _design(text: str) -> Design:
    engine, *words = text.split()
    pairs = (word.split("=") for word in words)
    return Design(engine=engine, **{name: json.loads(value) for name, value in pairs})


def _measurement(row: dict[str, str]) -> Measurement:
    design = _design(row.pop("design"))
    cells: dict[str, Any] = {
        n: text if n in _TEXTS else json.loads(text) for n, text in row.items()
    }
    return Measurement(design=design, **cells)


def read_measurements(file: Path = STORED) -> list[Measurement]:
    """The rows of a file."""
    return list(map(_measurement, csv.DictReader(file.read_text(encoding="utf-8").splitlines())))


def write_measurements(rows: Iterable[Measurement], file: Path) -> None:
    """Replaces ``file``."""
    text = io.StringIO()
    writer = csv.DictWriter(text, _COLUMNS, lineterminator="\n")
    writer.writeheader()
    for row in rows:
        written = {"design": spelling(row.design), "held_out": json.dumps(row.held_out)}
        writer.writerow(vars(row) | written)
    write_whole(file, text.getvalue())
