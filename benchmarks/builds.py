"""Rewrites the tables of builds in the results page, from the reports in ``docs/reports``."""

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from xgcd.host.flows.report import Report
from xgcd.host.tools.files import whole_file
from xgcd.model.limb import schedule
from xgcd.model.notation.markdown import markdown_table

DOCS = Path(__file__).parents[1] / "docs"
PAGE = DOCS / "reference/results.md"

Column = Callable[[Report], str]


def _shown(value: float | None, form: str) -> str:
    return "" if value is None else form.format(value)


def _figure(name: str, form: str, scale: float = 1) -> Column:
    return lambda report: (
        form.format(report.figures[name] * scale) if name in report.figures else ""
    )


def _design(report: Report) -> str:
    design = report.design
    if not (report.preset or design.width):
        return str(design)
    kind = "inverter" if design.inverse_only else "XGCD"
    return f"`{report.preset}`" if report.preset else f"{design.width}-bit `{design.engine}` {kind}"


def _stage(report: Report) -> str:
    return str(report.stage) if report.ok else f"{report.stage}, then stopped"


def _latency_at_clock(report: Report) -> str:
    """At the clock that the build was for or, if it had none, at the fastest that it allows."""
    period = report.clock_ns or report.period_ns
    return f"{report.cycles * period / 1000:.2f} µs" if report.cycles and period else ""


def _limb_job(bits: int) -> Column:
    def column(report: Report) -> str:
        cycles = schedule.cycles(report.design, report.design.worst_case(bits), bits)
        return f"{cycles:,} in {cycles / report.figures['max_mhz']:,.{2 if bits < 1024 else 0}f} µs"

    return column


_CELLS: Mapping[str, Column] = {
    "Logic cells": _figure("trellis_comb", "{:,}"),
    "Flip-flops": _figure("flip_flops", "{:,}"),
    "DSP blocks": _figure("dsp_blocks", "{}"),
    "Block RAMs": _figure("block_rams", "{}"),
}
_CYCLES: Mapping[str, Column] = {"Cycles": lambda report: _shown(report.cycles, "{:,}")}
_COMMAND: Mapping[str, Column] = {"Command": lambda report: f"`{report.command}`"}

#: The columns of each table.
COLUMNS: Mapping[str, Mapping[str, Column]] = {
    "ecp5": {
        "Design": _design,
        "Target": lambda report: report.target,
        "Stage": _stage,
        **_CYCLES,
        "Routed for": _figure("max_mhz", "{:.1f} MHz"),
        "Clock": _figure("clock_mhz", "{:.4g} MHz"),
        "Latency": _latency_at_clock,
        **_CELLS,
        **_COMMAND,
    },
    "limb": {
        "Multipliers": lambda report: str(report.design.multipliers),
        "Target": lambda report: report.target,
        **_CELLS,
        "Routed for": _figure("max_mhz", "{:.1f} MHz"),
        **{f"Cycles at {bits} bits": _limb_job(bits) for bits in (256, 2048, 4096)},
        **_COMMAND,
    },
    "sky130": {
        "Design": _design,
        "Stage": _stage,
        **_CYCLES,
        "Clock": lambda report: _shown(report.clock_ns, "{:g} ns"),
        "Period, slow": _figure("period_slow_ns", "{:.2f} ns"),
        "Period, typical": _figure("period_typical_ns", "{:.2f} ns"),
        "Latency, slow": lambda report: _shown(report.latency_us, "{:.2f} µs"),
        "Latency, typical": _figure("latency_typical_us", "{:.2f} µs"),
        "Cell area": _figure("area_um2", "{:.4f} mm²", 1e-6),
        "Power": _figure("power_mw", "{:.1f} mW"),
        "Energy": _figure("energy_nj", "{:,.0f} nJ"),
        **_COMMAND,
    },
}


def table(name: str) -> str:
    """One row for each stored report whose file's name begins with the table's."""
    return markdown(COLUMNS[name], map(Report.read, sorted(DOCS.glob(f"reports/{name}-*.json"))))


def markdown(columns: Mapping[str, Column], reports: Iterable[Report]) -> str:
    """A table with a row for each report."""
    rows = ([column(report) for column in columns.values()] for report in reports)
    return markdown_table([list(columns), *rows])


def updated(page: str) -> str:
    """``page``, with a current table under each comment that names one."""
    return re.sub(
        r"(?m)^(<!-- reports: (\w+) -->\n\n)(?:\|.*\n)*", lambda at: at[1] + table(at[2]), page
    )


if __name__ == "__main__":
    with whole_file(PAGE) as draft:
        draft.write_text(updated(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
