"""Keeps the measurements behind ``xgcd choose``, and the figures in its page, up to date.

measure  Measures each planned design whose row is missing or stale, into build/. It resumes.
refresh  Stores those rows, with the manual's reports and sweep, and rewrites the page.
errors   Prints the error of the estimate for each design that is held out of the fit.
stale    Lists the rows that are missing, or are not of today's Verilog, and fails if there are any.
"""

import argparse
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import page
from plan import PLAN, Planned
from rows import DOCS, fingerprint, measure, report_rows, sweep_rows

from xgcd.host import ToolError
from xgcd.host.choice.measurements import (
    STORED,
    Measurement,
    read_measurements,
    spelling,
    write_measurements,
)
from xgcd.host.choice.targets import TARGETS
from xgcd.host.tools.files import write_whole
from xgcd.rtl import make_engine

NEW = DOCS.parent / "build/choose.csv"
SWEEP = DOCS / "sweep.csv"


def rows_in(file: Path) -> list[Measurement]:
    return read_measurements(file) if file.exists() else []


def row_for(planned: Planned, rows: Sequence[Measurement]) -> Measurement | None:
    """The last of ``rows`` that is the planned measurement, stale or not."""
    wanted = (planned.target.name, planned.design, planned.stage)
    found = (row for row in reversed(rows) if (row.target, row.design, row.stage) == wanted)
    return next((replace(row, held_out=planned.held_out) for row in found), None)


def is_due(planned: Planned, rows: Sequence[Measurement]) -> bool:
    row = row_for(planned, rows)
    return not row or row.source != fingerprint(planned.design)


def copied_rows(sweeps: Iterable[Path]) -> list[Measurement]:
    """The stored reports and the sweeps, in which a later file's design replaces an earlier's."""
    swept = {row.design: row for file in sweeps for row in sweep_rows(file)}
    return [*report_rows(), *swept.values()]


def measure_all(plan: Iterable[Planned]) -> int:
    """Returns how many failed."""
    NEW.parent.mkdir(exist_ok=True)
    failures = 0
    for planned in plan:
        if is_due(planned, rows_in(STORED) + rows_in(NEW)):
            print(planned.target.name, spelling(planned.design), end=": ", flush=True)
            start = time.monotonic()
            try:
                row = measure(planned)
            except ToolError as error:
                print(error, flush=True)
                failures += 1
            else:
                write_measurements([*rows_in(NEW), row], NEW)
                print(f"{time.monotonic() - start:.0f} s", flush=True)
    return failures


def refresh(sweeps: Iterable[Path]) -> None:
    known = rows_in(STORED) + rows_in(NEW)
    rows = [*filter(None, (row_for(planned, known) for planned in PLAN)), *copied_rows(sweeps)]
    rows.sort(key=lambda row: (row.target, row.design.engine, row.design.width))
    write_measurements(rows, STORED)
    write_whole(page.PAGE, page.updated(page.PAGE.read_text("utf-8")))


def stale(plan: Iterable[Planned], rows: Sequence[Measurement]) -> Iterator[str]:
    """A copied row has no hash, so it is held to its file and to today's cycles."""
    for planned in plan:
        if is_due(planned, rows):
            yield f"measure {planned.target.name} {spelling(planned.design)}"
    for row in copied_rows([SWEEP]):
        if row.cycles != make_engine(row.design).constant_cycles:
            yield f"make {row.source} again, for {spelling(row.design)}"
        elif row not in rows:
            yield f"refresh from {row.source}, for {spelling(row.design)}"


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("action", choices=["measure", "refresh", "errors", "stale"])
    engines = sorted({planned.design.engine for planned in PLAN})
    parser.add_argument("--engine", nargs="+", choices=engines, default=engines)
    parser.add_argument("--target", nargs="+", choices=TARGETS, default=list(TARGETS))
    parser.add_argument("--sweep", nargs="+", type=Path, default=[SWEEP], help="for refresh")
    args = parser.parse_args()
    plan = [p for p in PLAN if p.design.engine in args.engine and p.target.name in args.target]

    if args.action == "measure":
        return 1 if measure_all(plan) else 0
    if args.action == "stale":
        lines = list(stale(plan, read_measurements()))
        print(*lines or ["every row is current"], sep="\n")
        return 1 if lines else 0
    if args.action == "refresh":
        refresh(args.sweep)
    print(page.each_error(), page.error_table(), sep="\n", end="")
    return 0


if __name__ == "__main__":
    sys.exit(main())
