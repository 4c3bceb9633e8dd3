"""``xgcd generate``: write a design as Verilog, or as a Tiny Tapeout project."""

from argparse import Namespace

from ..host.notation.numbers import show_design
from ..host.tools.files import check_writable, write_whole
from ..model import Design
from ..model.top_level import RESETS, TOP
from . import generate_tiny_tapeout as tiny_tapeout
from .arguments import Parser, UsageError, refuse
from .console import say
from .design_options import add_bus_option, add_design_options, required_design
from .streams import write_output

SUMMARY = "write a core as Verilog"


def define(parser: Parser) -> None:
    parser.description = "Write a core as one self-contained Verilog file, or as a project."
    parser.usage = (
        "%(prog)s (--preset NAME | --width N | --ring NAME) [options] "
        "(-o FILE | --tiny-tapeout DIR)"
    )
    parser.add_argument("-o", "--output", metavar="FILE", help="the file, or - for standard output")
    add_core_options(parser)
    tiny_tapeout.add_options(parser)
    parser.set_defaults(bus=None)  # A project refuses `--bus none`, but not its absence.


def add_core_options(parser: Parser) -> None:
    """Add the options that decide the Verilog."""
    parser.add_argument("--top", default=TOP, metavar="NAME", help=f"the module's name ({TOP})")
    add_bus_option(parser.add_argument, default="none")
    parser.add_argument(
        "--debug", action="store_true", help="let the bus pause a job and read the loop's state"
    )
    parser.add_argument(
        "--reset",
        choices=RESETS,
        default="sync",
        help="async-low: an asynchronous, active-low reset, as most ASIC flows want (sync)",
    )
    add_design_options(parser)


def run(args: Namespace) -> int:
    """Generate the Verilog or the project."""
    if args.tiny_tapeout is not None:
        tiny_tapeout.run(wanted_design(args), args)
        return 0
    refuse(args, tiny_tapeout.OPTIONS, "--tiny-tapeout")
    if args.output is None:
        raise UsageError("one of these is required: -o FILE or --tiny-tapeout DIR")
    design, args.bus = wanted_design(args), args.bus or "none"
    if args.output == "-":
        write_output(verilog_for(design, args))
    else:
        check_writable(args.output)
        write_whole(args.output, verilog_for(design, args))
        extras = f", on {args.bus}" * (args.bus != "none") + ", with the debug mode" * args.debug
        extras += ", with an asynchronous reset" * (args.reset != "sync")
        say(f"wrote {args.output}: {show_design(design)}{extras}")
    return 0


def wanted_design(args: Namespace) -> Design:
    """The design that those options name."""
    return required_design(args, "say which core to generate")


def verilog_for(design: Design, args: Namespace) -> str:
    """Its Verilog, with the name, bus, debug mode and reset that they ask for."""
    from ..rtl import verilog  # Amaranth is slow to import

    return verilog(design, top=args.top, bus=args.bus, debug=args.debug, reset=args.reset)
