"""``xgcd registers``: print the peripheral's register map."""

from argparse import Namespace

from ..model.jobs import GCD, KINDS
from .arguments import Parser
from .streams import write_output

SUMMARY = "print the register map"


def define(parser: Parser) -> None:
    parser.description = "Print the peripherals' register maps. Each kind of job has its own."
    parser.add_argument(
        "--format", choices=["c", "markdown"], default="c", help="a C header (c), or tables"
    )
    parser.add_argument(
        "--map",
        choices=KINDS,
        default=GCD.registers.name,
        help="whose tables to print (gcd); the header has every map",
    )


def run(args: Namespace) -> int:
    """Print the map."""
    from ..rtl.peripheral import listings  # Amaranth is slow to import

    if args.format == "c":
        write_output(listings.c_header())
    else:
        write_output(listings.markdown(KINDS[args.map].registers))
    return 0
