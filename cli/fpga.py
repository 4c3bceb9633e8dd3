"""``xgcd fpga``: a bitstream for an ECP5 board, or a bare core's routed figures."""

import re
import shlex
from argparse import ArgumentTypeError, Namespace
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from ..fpga.ecp5.boards import BOARDS, DEVICES, SPEEDS
from ..fpga.ecp5.stages import BITSTREAM
from ..fpga.ecp5.targets import DEFAULT_BOARD, DEFAULT_CLOCK_HZ, DEFAULT_PART, Bare, OnBoard, Target
from ..fpga.flow import DEFAULT_SEED, build
from ..host.flows.report import Report
from ..host.notation.numbers import quote
from ..model.serial_protocol import DEFAULT_BAUD
from .arguments import Parser, count, given, refuse
from .console import status_line
from .design_options import add_design_options, required_design
from .results import print_report

SUMMARY = "build a bitstream for an ECP5 board"

DEFAULT_FOLDER = "build/fpga"


def define(parser: Parser) -> None:
    parser.description = (
        "Build a bitstream for an ECP5 board, or route the bare core for its figures."
    )
    parser.usage = "%(prog)s (--preset NAME | --width N | --ring NAME) [options]"
    parser.epilog = (
        "This needs Yosys, nextpnr and ecppack, which `pip install '.[fpga]'` in xgcd's "
        "source folder installs."
    )
    parser.add_argument(
        "--clock",
        dest="wanted_hz",
        type=_hertz,
        metavar="MHZ",
        help=f"the clock to meet ({DEFAULT_CLOCK_HZ // 10**6} on a board, none for a bare core)",
    )
    parser.add_argument(
        "--seed", type=count, default=DEFAULT_SEED, metavar="N", help="the placer's (%(default)s)"
    )
    parser.add_argument(
        "-o", "--output", default=DEFAULT_FOLDER, metavar="DIR", help="the folder (%(default)s)"
    )
    parser.add_argument("--json", action="store_true", help="print the report as one JSON object")
    group = parser.add_argument_group("board")
    group.add_argument(
        "--board",
        type=str.lower,
        choices=BOARDS,
        metavar="NAME",
        help=f"{', '.join(BOARDS)} ({DEFAULT_BOARD})",
    )
    group.add_argument(
        "--baud", type=count, metavar="N", help=f"the serial port's rate ({DEFAULT_BAUD})"
    )
    group = parser.add_argument_group("bare core")
    group.add_argument("--bare", action="store_true", help="route the core alone, for its figures")
    group.add_argument(
        "--device",
        type=str.lower,
        choices=DEVICES,
        metavar="NAME",
        help=f"{', '.join(DEVICES)} ({DEFAULT_PART.device})",
    )
    group.add_argument(
        "--speed", type=count, choices=SPEEDS, help=f"the speed grade ({DEFAULT_PART.speed})"
    )
    add_design_options(parser)


def run(args: Namespace) -> int:
    """Make the build, and print its summary."""
    design = required_design(args, "say what to build")
    target = _target(args)
    with status_line() as show:
        report = build(design, target, args.output, seed=args.seed, notify=show)
    print_report(report, _summary(report, target, Path(args.output)), json=args.json)
    return 0


def _hertz(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,20})?", text):
        raise ArgumentTypeError(f"{quote(text)} is not a frequency in MHz")
    return round(Fraction(text) * 10**6)


def _target(args: Namespace) -> Target:
    if args.bare:
        refuse(args, ("board", "baud"), "a board, not for --bare")
        return Bare(replace(DEFAULT_PART, **given(args, ("device", "speed"))), args.wanted_hz)
    refuse(args, ("device", "speed"), "--bare: a board has its own part")
    return OnBoard(BOARDS[args.board or DEFAULT_BOARD], **given(args, ("wanted_hz", "baud")))


def _summary(report: Report, target: Target, folder: Path) -> dict[str, str]:
    figures = report.figures
    rows = {
        "target": report.target,
        "logic cells": f"{figures['trellis_comb']:,} of {figures['trellis_comb_available']:,}",
        "flip-flops": f"{figures['flip_flops']:,}",
    }
    for label, name in (("multipliers", "dsp_blocks"), ("block RAMs", "block_rams")):
        if figures[name]:
            rows[label] = f"{figures[name]:,}"
    rows["routed for"] = _speed(figures["max_mhz"], report.cycles)
    if isinstance(target, OnBoard):
        bitstream = shlex.quote(str(folder / BITSTREAM))
        baud = "" if target.baud == DEFAULT_BAUD else f" --baud {target.baud}"
        command, arguments = report.design.job.example
        rows |= {
            "runs at": _speed(figures["clock_mhz"], report.cycles),
            "load with": f"openFPGALoader -b {target.board.loader} {bitstream}",
            "then try": f"xgcd {command} --port {target.board.port}{baud} {arguments}",
        }
    return rows | {"report": str(folder / "report.json")}


def _speed(megahertz: float, cycles: int | None) -> str:
    latency = f", {cycles:,} cycles in {cycles / megahertz:.2f} µs" if cycles else ""
    return f"{megahertz:.2f} MHz{latency}"
