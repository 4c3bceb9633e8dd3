# amaranth: UnusedElaboratable=no
"""``xgcd registers``: print the peripheral's register map."""

from argparse import ArgumentTypeError, Namespace

from ..host.notation.numbers import quote
from ..model.jobs import GCD, KINDS
from ..model.options import flag
from ..model.registers import ADDRESS_BITS
from ..model.top_level import BUS_NAMES, TOP
from .arguments import Parser, UsageError, count, refuse
from .design_options import add_design_options, given_options, required_design
from .streams import write_output

SUMMARY = "print the register map"

#: Where a Cortex-M's peripherals begin.
_BASE_ADDRESS = 0x4000_0000
#: As many as the largest of Arm's and RISC-V's usual interrupt controllers has.
_INTERRUPTS = range(1024)


def define(parser: Parser) -> None:
    parser.description = (
        "Print the peripherals' register maps. Each kind of job has its own. "
        "The formats rdl and svd describe exactly the registers of one design."
    )
    parser.usage = (
        "%(prog)s [--format c|markdown] [--map NAME]\n"
        "       %(prog)s --format rdl|svd (--preset NAME | --width N | --ring NAME) [options]"
    )
    parser.add_argument(
        "--format",
        choices=["c", "markdown", "rdl", "svd"],
        default="c",
        help="a C header (c), tables, SystemRDL 2.0 or CMSIS-SVD",
    )
    parser.add_argument(
        "--map", choices=KINDS, help="whose tables to print (gcd); the header has every map"
    )
    parser.add_argument("--top", metavar="NAME", help=f"rdl, svd: the peripheral's name ({TOP})")
    parser.add_argument(
        "--debug", action="store_const", const=True, help="rdl, svd: it has the debug mode"
    )
    parser.add_argument("--bus", choices=BUS_NAMES, help="rdl, svd: its bus; spi has no calls")
    parser.add_argument(
        "--base-address",
        type=_base_address,
        metavar="ADDRESS",
        help=f"svd: where the processor finds it (0x{_BASE_ADDRESS:X})",
    )
    parser.add_argument(
        "--interrupt",
        type=_interrupt,
        metavar="N",
        help="svd: the number of the interrupt that its irq raises (none)",
    )
    add_design_options(parser)


def run(args: Namespace) -> int:
    """Print the map."""
    if args.format != "svd":
        refuse(args, ["base_address", "interrupt"], "--format svd")
    write_output(_one_design(args) if args.format in ("rdl", "svd") else _every_design(args))
    return 0


def _every_design(args: Namespace) -> str:
    use = f"--format rdl or svd: --format {args.format} is the same for every design"
    refuse(args, ["preset", "top", "debug", "bus"], use)
    for name, value in given_options(args).items():
        raise UsageError(f"{flag(name, value)} is for {use}")

    from ..rtl.peripheral.listings.c_header import c_header  # Amaranth is slow to import
    from ..rtl.peripheral.listings.markdown import markdown

    if args.format == "c":
        return c_header()
    return markdown((KINDS[args.map] if args.map else GCD).registers)


def _one_design(args: Namespace) -> str:
    refuse(args, ["map"], f"--format markdown: with --format {args.format}, the design has the map")
    design = required_design(args, "say which core to describe")

    from ..rtl import make_peripheral  # Amaranth is slow to import
    from ..rtl.peripheral.listings.svd import svd
    from ..rtl.peripheral.listings.systemrdl import systemrdl
    from ..rtl.writer.identifiers import check_module_name

    top = TOP if args.top is None else args.top
    check_module_name(top, ports=())
    bus = args.bus or BUS_NAMES[0]
    peripheral = make_peripheral(design, bus, debug=bool(args.debug)).peripheral
    if args.format == "rdl":
        return systemrdl(peripheral, top)
    base_address = _BASE_ADDRESS if args.base_address is None else args.base_address
    return svd(peripheral, top, base_address=base_address, interrupt=args.interrupt)


def _base_address(text: str) -> int:
    address, size = count(text), 1 << ADDRESS_BITS
    if address < 0:
        raise ArgumentTypeError(f"{quote(text)} is negative")
    if address % size:
        raise ArgumentTypeError(f"{quote(text)} is not a multiple of the map's 0x{size:X} bytes")
    return address


def _interrupt(text: str) -> int:
    if (number := count(text)) not in _INTERRUPTS:
        raise ArgumentTypeError(f"{quote(text)} is not from 0 to {_INTERRUPTS[-1]}")
    return number
