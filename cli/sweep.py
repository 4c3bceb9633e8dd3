"""``xgcd sweep``: compare designs by cycles, area and period."""

import math
import re
import time
from argparse import ArgumentTypeError, Namespace
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ..asic.estimate import DEFAULT_STAGE, STAGES
from ..asic.sweep.cycles import Workload
from ..asic.sweep.measure import SweepSettings
from ..asic.sweep.names import short_name
from ..asic.sweep.point import Point, plotted_stages
from ..asic.sweep.references import Reference, comparable
from ..asic.sweep.summary import outcome, summary
from ..asic.sweep.table import read_csv, write_csv
from ..asic.toolchain import find_toolchain
from ..host import InputError, ToolError
from ..host.notation.numbers import quote
from ..host.sim.session import BACKENDS, choose_backend
from ..host.tools.files import check_writable, writing
from ..model import Design
from ..model.options import listed
from .arguments import Parser, UsageError, count, given, positive
from .console import say, status_line
from .streams import write_lines
from .sweep_designs import add_design_lists, chosen_designs, given_axes

SUMMARY = "compare designs by cycles, area and period"

_PLOT_FORMATS = ("svg", "png")
_MEASURING = ("stage", "mode", "samples", "seed", "simulator", "parallel", "output")


def define(parser: Parser) -> None:
    parser.description = (
        "Measure every combination of the options, and plot area against latency. "
        "With no designs given, compare the 255-bit constant-time inverters of every engine."
    )
    parser.usage = "%(prog)s [options]"
    parser.epilog = (
        "A LIST is separated by commas, and may hold ranges: 1..4,8. Results are cached, so "
        "the same command resumes an interrupted sweep."
    )
    add_design_lists(parser)

    group = parser.add_argument_group("measuring")
    group.add_argument(
        "--stage",
        choices=("cycles", *STAGES),
        help=f"how far to take each design ({DEFAULT_STAGE}, or cycles without OpenROAD and a PDK)",
    )
    group.add_argument(
        "--mode", choices=["constant", "variable"], help="for cores that choose per request"
    )
    for flags, kind, purpose in (
        (["--samples"], positive, f"random jobs for each design ({Workload.samples})"),
        (["--seed"], count, f"what their operands are drawn from ({Workload.seed})"),
        (["-j", "--parallel"], positive, "designs to measure at once (1)"),
    ):
        group.add_argument(*flags, type=kind, metavar="N", help=purpose)
    group.add_argument("--simulator", choices=BACKENDS, help="auto: Verilator if it is installed")

    group = parser.add_argument_group("results")
    group.add_argument("-o", "--output", metavar="FILE.csv", help="the figures (sweep.csv)")
    plot = group.add_mutually_exclusive_group()
    plot.add_argument("--plot", metavar="FILE", help="SVG or PNG (the CSV's name, with .svg)")
    plot.add_argument("--no-plot", action="store_true", help="write the CSV alone")
    group.add_argument(
        "--reference",
        action="append",
        type=_reference,
        metavar="LABEL,MM2,US",
        help="mark this area and latency, or `none`, in place of the published RTL; repeatable",
    )
    action = group.add_mutually_exclusive_group()
    action.add_argument("--list", action="store_true", help="name the designs, and measure nothing")
    action.add_argument("--redraw", metavar="FILE.csv", help="plot an earlier sweep's figures")


def run(args: Namespace) -> int:
    """Measure the designs, or redraw an earlier sweep."""
    if args.redraw is not None:
        return _redraw(args)
    designs = chosen_designs(args)
    if args.list:
        write_lines(*designs)
        return 0

    table = "sweep.csv" if args.output is None else args.output
    if table == "-":
        raise UsageError("-o needs a file: standard output carries the summary")
    check_writable(table)
    settings = _settings(args)
    if not settings.tools and args.stage is None and _has_areas(table):
        raise UsageError(
            f"{table} has areas that this would lose: give another -o, or --stage cycles"
        )
    plot = _plot_name(args, table) if settings.tools and not args.no_plot else None
    if plot:
        check_writable(plot)

    points = _measure(designs, settings, args.parallel or 1)
    failures = sum(point.error is not None for point in points)
    if any(point.cycles for point in points):
        with writing(table) as draft:
            write_csv(points, draft)
        say(f"wrote {table}")
        if plot and any(point.cost for point in points):
            _draw(points, args, plot)
        else:
            plot = None
        stale = Path(table).with_suffix(".svg")
        if stale.exists() and not (plot and stale.samefile(plot)):
            say(f"warning: {stale} is left from an earlier sweep")
        write_lines(summary(points))
    if failures:
        raise ToolError(
            f"{failures} of {len(points)} designs failed: the same command retries them"
        )
    return 0


def _has_areas(table: str) -> bool:
    with suppress(InputError):
        return Path(table).is_file() and any(point.cost for point in read_csv(Path(table)))
    return False


def _settings(args: Namespace) -> SweepSettings:
    tools = None
    if args.stage == "cycles" and (args.plot is not None or args.reference):
        raise UsageError("--stage cycles gives no area, so there is no plot")
    if args.stage != "cycles":
        try:
            tools = find_toolchain()
        except ToolError as error:
            if args.stage or args.plot is not None:
                raise
            say(f"measuring cycles only, with no area, period or plot, since {error}")
    return SweepSettings(
        workload=Workload(
            constant_time=args.mode == "constant", **given(args, ("samples", "seed"))
        ),
        simulator=choose_backend(args.simulator or "auto", say),
        tools=tools,
        stage=args.stage or DEFAULT_STAGE,
    )


def _measure(designs: Sequence[Design], settings: SweepSettings, parallel: int) -> list[Point]:
    from ..asic.sweep.workers import run_sweep  # multiprocessing is slow to import

    done = 0
    start = time.monotonic()
    with status_line() as show:

        def finished(point: Point) -> None:
            nonlocal done
            done += 1
            show("")
            say(f"[{done}/{len(designs)}] {short_name(point.design, designs)}: {outcome(point)}")

        def working(steps: list[tuple[Design, str]]) -> None:
            minutes, seconds = divmod(int(time.monotonic() - start), 60)
            doing = "; ".join(f"{short_name(design, designs)}: {step}" for design, step in steps)
            show(f"[{done}/{len(designs)}] {minutes}:{seconds:02} {doing}")

        return run_sweep(designs, settings, parallel=parallel, finished=finished, working=working)


def _redraw(args: Namespace) -> int:
    if args.no_plot:
        raise UsageError("--redraw contradicts --no-plot")
    if given_axes(args) or args.preset or given(args, _MEASURING):
        raise UsageError("--redraw measures nothing, so it takes only --plot and --reference")
    points = read_csv(Path(args.redraw))
    if not any(point.cost for point in points):
        raise InputError(f"{args.redraw} has no design with an area and a period to plot")
    if unmeasured := sum(not point.cost for point in points):
        say(f"leaving out {unmeasured} of the rows, for want of cycles, an area or a period")
    if len(stages := plotted_stages(points)) > 1:
        say(
            f"warning: the rows are from the stages {listed(stages, 'and')}, "
            "whose figures do not compare: each gets its own Pareto front"
        )
    _draw(points, args, _plot_name(args, args.redraw))
    return 0


def _plot_name(args: Namespace, table: str) -> str:
    """The plot's file, once it is known that it can be drawn."""
    name: str = str(Path(table).with_suffix(".svg")) if args.plot is None else args.plot
    if Path(name).suffix[1:].lower() not in _PLOT_FORMATS:
        raise UsageError(f"the plot's name must end in .svg or .png, and {quote(name)} does not")
    if Path(name).resolve() == Path(table).resolve():
        raise UsageError(f"the plot would overwrite the figures in {table}")
    try:
        import matplotlib  # noqa: F401
        import textalloc  # noqa: F401
    except ImportError:
        hint = "" if args.redraw else ", or add --no-plot"
        advice = f"run `pip install matplotlib textalloc`{hint}"
        raise ToolError(f"the plot needs matplotlib and textalloc: {advice}") from None
    return name


def _draw(points: Sequence[Point], args: Namespace, name: str) -> None:
    from ..asic.sweep.plot import write_plot  # matplotlib is optional

    references = list(filter(None, args.reference)) if args.reference else comparable(points)
    with writing(name) as draft:
        write_plot(points, references, draft, format=Path(name).suffix[1:].lower())
    say(f"wrote {name}")


def _reference(text: str) -> Reference | None:
    if text == "none":
        return None
    try:
        label, *numbers = text.rsplit(",", 2)
        area, latency = map(float, numbers)
    except ValueError:
        label, area, latency = "", math.nan, math.nan
    # With decimal commas, the label would end in what is left of the numbers.
    plain = label.isprintable() and not re.search(r",\d+$", label)
    if not (plain and 1e-9 < area < 1e9 and 1e-9 < latency < 1e9):
        raise ArgumentTypeError(
            f"{quote(text)} is not a label, an area in mm² and a latency in µs, as in Ours,0.5,1.2"
        )
    return Reference(label.strip(), area, latency)
