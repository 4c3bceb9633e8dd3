"""``xgcd invert``: modular inverses on a simulated core or a board."""

from argparse import Namespace

from ..host import Core
from ..host.cores.gcd_limits import check_invert, check_scaling
from ..model import PRESETS
from .arguments import Parser, UsageError, given, operand
from .jobs import IntegerCommand, add_job_options, run_jobs

SUMMARY = "compute a modular inverse on a simulated core or a board"

COMMAND = IntegerCommand(
    operands={"x": "the integer to invert", "m": "the modulus, at least 1"},
    defaults=PRESETS["inverse255-fast"].options,
    check_design=check_scaling,
    check=check_invert,
    method=Core.invert,
)


def define(parser: Parser) -> None:
    parser.description = "Find the inverse of X modulo M. If a single job has none, exit with 1."
    add_job_options(parser, COMMAND)
    scaling = parser.add_mutually_exclusive_group()
    scaling.add_argument("--scale", metavar="S", help="give S times the inverse")
    scaling.add_argument(
        "--montgomery", action="store_true", help="give 2^N times the inverse, for an N-bit job"
    )


def run(args: Namespace) -> int:
    """Run the jobs."""
    sets_width = given(args, ("preset", "width", "modulus", "port"))
    if args.montgomery and not (args.operand_bits or sets_width):
        raise UsageError("--montgomery needs the N of its 2^N: give --operand-bits or a design")
    scaling: dict[str, int] = {"montgomery": True} if args.montgomery else {}
    if args.scale is not None:
        scaling["scale"] = operand("--scale", args.scale, hexadecimal=args.hex)
    return run_jobs(args, COMMAND, **scaling)
