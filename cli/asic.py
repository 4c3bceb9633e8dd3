"""``xgcd asic``: a hardened macro on sky130, or a quick estimate of one."""

from argparse import Namespace

from . import asic_estimate, asic_harden
from .arguments import Parser, refuse
from .design_options import add_design_options

SUMMARY = "harden a core on sky130, or estimate its area and period"


def define(parser: Parser) -> None:
    parser.description = (
        "Take a core to GDS on sky130 with LibreLane. "
        "With --estimate, give the area and clock period of a core, or of any Verilog."
    )
    parser.usage = (
        "%(prog)s (--preset NAME | --width N | --ring NAME) [options]\n"
        "       %(prog)s --estimate (--preset NAME | --width N | --ring NAME | FILE.v...) "
        "[options]"
    )
    parser.epilog = (
        "Both need the sky130A PDK in PDK_ROOT. "
        "Hardening needs `librelane` on PATH, and an estimate Yosys and `openroad`."
    )
    parser.add_argument("--json", action="store_true", help="print the figures as one JSON object")
    parser.add_argument(
        "--top",
        metavar="NAME",
        help="the macro's name (xgcd), or the files' top module (the one that no other uses)",
    )
    asic_harden.add_options(parser)
    asic_estimate.add_options(parser)
    add_design_options(parser)


def run(args: Namespace) -> int:
    """Harden or estimate, and refuse the other's options."""
    if args.estimate:
        refuse(args, asic_harden.OPTIONS, "hardening, not for --estimate")
        return asic_estimate.run(args)
    refuse(args, asic_estimate.OPTIONS, "--estimate only")
    return asic_harden.run(args)
