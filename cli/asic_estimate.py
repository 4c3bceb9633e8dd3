"""``xgcd asic --estimate``: a design's or a Verilog file's area and period on sky130."""

import json
from argparse import Namespace
from dataclasses import asdict

from ..asic.circuit import CLOCK, Circuit
from ..asic.estimate import (
    DEFAULT_REPAIR_SHARE,
    DEFAULT_STAGE,
    STAGES,
    Estimate,
    check_repair_share,
    estimate,
)
from ..asic.toolchain import find_toolchain
from .arguments import Parser, UsageError, given
from .console import say, status_line
from .design_options import given_options, required_design
from .streams import write_lines

#: The options that only an estimate takes.
OPTIONS = ("stage", "repair_share", "keep", "clock")


def add_options(parser: Parser) -> None:
    """Add ``--estimate`` and its options. One that is not given is ``None``."""
    group = parser.add_argument_group("estimate")
    group.add_argument(
        "--estimate",
        action="store_true",
        help="synthesise, place and repair timing, but route nothing",
    )
    group.add_argument("--stage", choices=STAGES, help=f"where to stop ({DEFAULT_STAGE})")
    group.add_argument(
        "--repair-share",
        type=float,
        metavar="SHARE",
        help=f"the share of the placed period that repair aims at ({DEFAULT_REPAIR_SHARE})",
    )
    group.add_argument("--keep", metavar="DIR", help="keep the netlist, logs and worst paths")
    group.add_argument(
        "files", nargs="*", metavar="FILE.v", help="Verilog or SystemVerilog in place of a design"
    )
    group.add_argument("--clock", metavar="PORT", help=f"the files' clock input ({CLOCK})")


def run(args: Namespace) -> int:
    """Make the estimate, and print it."""
    if args.keep == "":
        raise UsageError("--keep needs a folder's name")
    if args.repair_share is not None:
        check_repair_share(args.repair_share)
        if args.stage not in (None, "repaired"):
            raise UsageError(
                f"--repair-share contradicts --stage {args.stage}, which repairs nothing"
            )
    design = None
    if args.files:
        if args.preset is not None or given_options(args):
            raise UsageError(f"give either a design or Verilog files ({args.files[0]}), not both")
        circuit = Circuit.from_files(args.files, **given(args, ("top", "clock")))
    elif args.preset is None and not given_options(args):
        raise UsageError("say what to estimate, with --preset NAME, --width N or Verilog files")
    else:
        design = required_design(args, "say what to estimate")
        if given(args, ("top", "clock")):
            raise UsageError("--top and --clock are for Verilog files, not for a design")

    tools = find_toolchain()
    with status_line() as show:
        if design:
            show("generating")
            circuit = Circuit.from_design(design)
        options = given(args, ("stage", "repair_share", "keep"))
        figures = estimate(circuit, tools, notify=show, **options)

    if figures.untimed_registers:
        say(
            f"warning: the period leaves out the registers that {circuit.clock} does not clock: "
            f"{figures.untimed_registers:,}"
        )
    if args.json:
        versions = {"yosys": tools.yosys.release, "openroad": tools.openroad.release}
        write_lines(json.dumps(asdict(figures) | {"tools": versions}))
    else:
        write_lines(f"{design or figures.top}: {figures.flip_flops:,} flip-flops", _table(figures))
    return 0


def _table(figures: Estimate) -> str:
    lines = [f"{'stage':<10}{'cells':>10}{'area_um2':>12}{'period_ns':>11}"]
    for stage, (cells, area, period) in figures.by_stage.items():
        shown = "no path" if period is None else f"{period:.3f}"
        lines.append(f"{stage:<10}{cells:>10,}{area:>12,}{shown:>11}")
    return "\n".join(lines)
