"""``xgcd asic`` without ``--estimate``: a design's way to a sky130 macro."""

import re
from argparse import ArgumentTypeError, Namespace
from dataclasses import fields
from pathlib import Path

from ..asic.harden.config import CORNERS
from ..asic.harden.floorplan import UTILISATION
from ..asic.harden.flow import harden
from ..asic.harden.metrics import CHECKS
from ..asic.harden.plan import STAGES, Plan
from ..asic.harden.products import output_views
from ..asic.tiny_tapeout.tiles import TILES
from ..host.flows.report import Report
from ..host.notation.numbers import quote
from .arguments import Parser, UsageError, count, given
from .console import status_line
from .design_options import add_bus_option, required_design
from .results import print_report

_FOLDER = "build/asic"

_PLANNED = tuple(field.name for field in fields(Plan) if field.name != "design")
#: The options that only hardening takes.
OPTIONS = (*(name for name in _PLANNED if name != "top"), "output", "resume", "parallel")


def add_options(parser: Parser) -> None:
    """Add the options for hardening. One that is not given is ``None``."""
    group = parser.add_argument_group("hardening")
    add = group.add_argument
    add("-o", "--output", metavar="DIR", help=f"the folder for the macro and its logs ({_FOLDER})")
    add_bus_option(add, default=None)
    add("--period", type=float, metavar="NS", help="the clock's (the shortest that is met)")
    add(
        "--utilisation",
        type=count,
        metavar="PERCENT",
        help=f"how much of the core the synthesised cells fill ({UTILISATION})",
    )
    add("--die", type=_size, metavar="WxH", help="the die's size in µm, in place of a utilisation")
    add("--tiles", choices=TILES, metavar="WxH", help="harden a Tiny Tapeout project of this size")
    add("--hold-margin", type=float, metavar="NS", help="the hold slack that repair aims for (0.1)")
    add("--stop-after", choices=STAGES, help=f"the last stage ({STAGES[-1]})")
    add("--simulate", type=count, metavar="JOBS", help="check the last netlist against the model")
    add(
        "--resume",
        action="store_const",
        const=True,
        help="keep the folder's finished stages whose inputs are the same",
    )
    add("-j", "--parallel", type=count, metavar="N", help="the most threads (one per processor)")


def run(args: Namespace) -> int:
    """Build the macro, and print a summary."""
    if args.files:
        raise UsageError(f"Verilog files ({args.files[0]}) are for --estimate only")
    design = required_design(args, "say which core to harden")
    if args.parallel is not None and args.parallel < 1:
        raise UsageError(f"--parallel must be at least 1, not {args.parallel}")
    plan = Plan(design=design, **given(args, _PLANNED))
    output = _FOLDER if args.output is None else args.output

    with status_line() as show:
        report = harden(plan, output, resume=bool(args.resume), threads=args.parallel, notify=show)
    files = f"{Path(output)}/: {' '.join(output_views(plan.module, plan.stop_after))}"
    print_report(report, _summary(report) | {"files": files}, json=args.json)
    return 0


def _size(text: str) -> tuple[int, int]:
    if found := re.fullmatch(r"([0-9]{1,9})[xX×]([0-9]{1,9})", text):
        return int(found[1]), int(found[2])
    raise ArgumentTypeError(f"{quote(text)} is not a width and height in µm, such as 400x300")


def _summary(report: Report) -> dict[str, str]:
    """The rows that the stage has figures for."""
    figures = report.figures

    def by_corner(name: str) -> str:
        return ", ".join(f"{figures[name.format(each)]:.3f} ns {each}" for each in CORNERS)

    area = f"{figures['area_um2']:,} µm² in {figures['cells']:,} cells"
    if "die_area_um2" in figures:
        area += f", on a die of {figures['die_area_um2']:,} µm²"
    rows = {"stage": f"{report.stage}", "area": area, "clock": f"{report.clock_ns:g} ns"}
    rows["least period"] = by_corner("period_{}_ns")
    rows["without ports"] = by_corner("inner_period_{}_ns")
    if "hold_slack_slow_ns" in figures:
        rows["hold slack"] = by_corner("hold_slack_{}_ns")
    if report.cycles:
        rows["latency"] = (
            f"{report.cycles:,} cycles: {report.latency_us:.3f} µs slow, "
            f"{figures['latency_typical_us']:.3f} µs typical"
        )
    rows |= _power(report) | _checks(report)
    if "simulated_jobs" in figures:
        rows["netlist"] = f"agrees with the model on {figures['simulated_jobs']:,} jobs"
    return rows


def _power(report: Report) -> dict[str, str]:
    """The rows on power and energy, which say what was simulated for them."""
    figures = report.figures
    if "power_mw" not in figures:
        return {"power": f"not measured: no {report.design.engine} job is simulated on a bus"}
    jobs, cycles = figures["activity_jobs"], figures["activity_cycles"]
    sample = f"{jobs} job{'s' * (jobs > 1)}" if jobs else f"the first {cycles:,} cycles of a job"
    rows = {"power": f"{figures['power_mw']:,g} mW typical, over {sample}"}
    if report.stage in STAGES[: STAGES.index("global-routing")]:
        rows["power"] += ", with no clock tree"
    if "energy_nj" in figures:
        rows["energy"] = f"{figures['energy_nj']:,.10g} nJ a job"
    if "extrapolated_energy_nj" in figures:
        rows["energy"] = f"{figures['extrapolated_energy_nj']:,.10g} nJ a job, extrapolated"
    return rows


def _checks(report: Report) -> dict[str, str]:
    """The rows on what passed, what did not run, and what is amiss without failing the build."""
    figures = report.figures
    due = {name: check for name, (stage, _, check) in CHECKS.items() if stage == report.stage}
    rows = {
        "no errors in": [check for name, (*_, check) in CHECKS.items() if name in figures],
        "not run": [check for name, check in due.items() if name not in figures],
        "warnings": [
            f"{figures[name]:,} {name.replace('_', ' ')}"
            for name in ("slew_violations", "capacitance_violations")
            if figures.get(name)
        ],
    }
    return {label: ", ".join(items) for label, items in rows.items() if items}
