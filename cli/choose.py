"""``xgcd choose``: the best designs for a width, from stored measurements."""

from argparse import ArgumentTypeError, Namespace
from math import inf

from ..host.choice.targets import SKY130, TARGETS
from ..host.notation.numbers import quote
from ..model.contract import WIDTHS
from ..model.options import check_number, span
from .arguments import Parser, UsageError, count, refuse
from .console import say
from .streams import write_lines

SUMMARY = "list the best designs for a width, with no tool"

NOTHING_FITS = 1

_LARGEST_DIE_MM2 = 1000


def define(parser: Parser) -> None:
    parser.description = (
        "List the best constant-time inverters for a width, with their exact cycles, their "
        "estimated area and latency, and the commands that generate them."
    )
    parser.add_argument(
        "--width",
        type=count,
        required=True,
        metavar="N",
        help=f"the operands' bits, {span(WIDTHS)}",
    )
    parser.add_argument(
        "--target", type=str.lower, choices=TARGETS, default=SKY130.name, help="(%(default)s)"
    )
    units = ", ".join(f"{target.area_unit} on {name}" for name, target in TARGETS.items())
    parser.add_argument("--max-area", type=_limit, metavar="A", help=f"in {units}")
    parser.add_argument("--max-latency", type=_limit, metavar="US", help="in microseconds")
    parser.add_argument("--max-dsp", type=count, metavar="N", help="the DSP blocks, on ecp5")
    parser.add_argument(
        "--gcd", action="store_true", help="list cores that give the GCD and both coefficients"
    )
    parser.add_argument(
        "--all", action="store_true", help="list every design that no other beats, not just a few"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(args: Namespace) -> int:
    """Print the designs."""
    check_number("width", args.width, WIDTHS, " bits")
    target = TARGETS[args.target]
    if not target.is_fpga:
        refuse(args, ["max_dsp"], "--target ecp5")
        if (args.max_area or 0) > _LARGEST_DIE_MM2:
            raise UsageError(
                f"--max-area is in mm² on sky130, so {args.max_area:g} is more than a die: "
                "for logic cells, add --target ecp5"
            )
    elif (args.max_dsp or 0) < 0:
        raise UsageError(f"--max-dsp must be 0 or more, not {args.max_dsp}")
    elif (args.max_area or 1) < 1:
        raise UsageError(f"--max-area is in logic cells on ecp5, so {args.max_area:g} is too few")

    # Amaranth is slow to import, and the cycles come from the engines themselves.
    from ..host.choice.estimator import Estimator
    from ..host.choice.measurements import read_measurements
    from ..host.choice.shortlist import Allowance, choose
    from .choose_output import as_json, as_text, shortfall

    estimator = Estimator(target, read_measurements())
    allowance = Allowance(
        area=args.max_area or inf,
        latency_us=args.max_latency or inf,
        dsp_blocks=inf if args.max_dsp is None else args.max_dsp,
    )
    forecasts = estimator.forecasts(args.width, inverse_only=not args.gcd)
    choice = choose(forecasts, target, allowance, every=args.all)
    if not choice.fits:
        say(shortfall(choice, target, allowance))
    write_lines((as_json if args.json else as_text)(choice, estimator))
    return 0 if choice.fits else NOTHING_FITS


def _limit(text: str) -> float:
    try:
        if 0 < (value := float(text)) < inf:
            return value
    except ValueError:
        pass
    raise ArgumentTypeError(f"{quote(text)} is not a number above 0, like 0.25 or 14000")
