"""``xgcd vdf``: repeated squaring in a class group, simulated or on a board, and its proof."""

import re
from argparse import ArgumentTypeError, Namespace
from contextlib import ExitStack
from dataclasses import replace
from functools import cache

from ..host import InputError, ProvedSquaring, Squaring, VdfCore
from ..host.cores.vdf_limits import FormInput, check_iterations, provable_bytes, starting_form
from ..host.notation.numbers import quote
from ..model import Design
from ..model.engines import engines_for
from ..model.jobs import VDF
from ..model.vdf.contract import MAX_VDF_WIDTH, MIN_VDF_WIDTH
from ..model.vdf.discriminant import MIN_BITS, derive_discriminant
from ..model.vdf.encoding import FORM_BYTES, MAX_CHIA_BITS
from .arguments import NUMBERS_HELP, Parser, UsageError, add_hex_option, count, integer, operand
from .board import add_board_options, core_on_port
from .console import Bar, progress_bar, say, status_line
from .results import print_one
from .simulation import add_simulator_options, simulator_options

SUMMARY = "run Chia's verifiable delay function on a simulated core or a board"

#: The widths that the command picks from. They are few, so that compiled simulators are reused.
VDF_WIDTHS = (MIN_VDF_WIDTH, 128, 256, 512, 1024, 1536, MAX_VDF_WIDTH)


def define(parser: Parser) -> None:
    parser.description = (
        "Square a binary quadratic form T times, and print the reduced form (a, b, c)."
    )
    parser.usage = "%(prog)s (--discriminant D | --seed HEX --bits N) --iterations T [options]"
    parser.epilog = NUMBERS_HELP
    parser.add_argument(
        "--discriminant",
        metavar="D",
        help="negative, and 1 modulo 4 (1 modulo 8 for the default form)",
    )
    parser.add_argument(
        "--seed", type=_seed, metavar="HEX", help="derive D from these bytes, as Chia does"
    )
    parser.add_argument(
        "--bits",
        type=count,
        metavar="N",
        help=f"the length of the derived D: a multiple of 8, {MIN_BITS} to {MAX_VDF_WIDTH}",
    )
    parser.add_argument(
        "--iterations", type=integer, required=True, metavar="T", help="the number of squarings"
    )
    parser.add_argument(
        "--form",
        type=_pair_or_bytes,
        metavar="A,B|HEX",
        help=f"the first form, as a and b or as Chia's {FORM_BYTES} bytes (default 2,1)",
    )
    parser.add_argument(
        "--prove",
        action="store_true",
        help=f"add Wesolowski's proof as Chia checks it, for D of up to {MAX_CHIA_BITS} bits",
    )
    add_hex_option(parser, "D, A and B")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    add_simulator_options(parser)
    add_board_options(parser)
    group = parser.add_argument_group("design")
    group.add_argument(
        "--engine", choices=engines_for(VDF), help="the only engine that squares forms"
    )
    group.add_argument(
        "--width",
        type=count,
        metavar="N",
        help=f"the core's discriminant bits, {MIN_VDF_WIDTH} to {MAX_VDF_WIDTH} "
        "(default: a standard width that fits)",
    )


def run(args: Namespace) -> int:
    """Check the job, and only then start a simulator or open a board, and run it."""
    design = Design(engine="vdf", width=MAX_VDF_WIDTH if args.width is None else args.width)
    check_iterations(args.iterations)
    simulation = simulator_options(args)
    discriminant = _discriminant(args)
    form = _form(args)
    start = starting_form(discriminant, form, design.width)
    if args.prove:
        provable_bytes(start)
    if args.width is None:
        width = next(width for width in VDF_WIDTHS if width >= discriminant.bit_length())
        design = replace(design, width=width)

    if args.seed is not None:
        say(f"the discriminant is {discriminant:#x}")
    with ExitStack() as stack:
        core = core_on_port(args, VdfCore, None if args.width is None else design, stack)
        if core is None:
            if args.width is None:
                say(f"using the {design}")
            core = stack.enter_context(VdfCore(design, **simulation))
        job = _prove if args.prove else _square
        _print(job(core, discriminant, args.iterations, form), json=args.json)
    return 0


def _square(core: VdfCore, discriminant: int, iterations: int, form: FormInput | None) -> Squaring:
    with progress_bar(iterations, "squarings") as bar:
        return core.square(discriminant, iterations, form=form, progress=bar.show)


def _prove(core: VdfCore, discriminant: int, iterations: int, form: FormInput | None) -> Squaring:
    """The core's part and the host's have a bar each, one after the other on the same line."""
    with status_line() as line:
        squarings = Bar(line, iterations, "squarings")
        squarings.show(0)
        # The second bar's clock must not start until the host does.
        proving = cache(lambda: Bar(line, iterations, "squarings proved"))
        return core.prove(
            discriminant,
            iterations,
            form=form,
            progress=squarings.show,
            proof_progress=lambda done: proving().show(done),
        )


def _print(answer: Squaring, *, json: bool) -> None:
    """Plain text has Chia's bytes only beside a proof, which is of no use without them."""
    fields: dict[str, int | str | None] = {"a": answer.a, "b": answer.b, "c": answer.c}
    fields["cycles"] = answer.cycles
    if json or isinstance(answer, ProvedSquaring):
        fields["chia_form"] = data.hex() if (data := answer.chia_form) else None
    if isinstance(answer, ProvedSquaring):
        fields["proof"] = answer.proof.hex()
    print_one(fields, json=json)


def _discriminant(args: Namespace) -> int:
    if args.discriminant is not None:
        if args.seed is not None or args.bits is not None:
            raise UsageError("give either --discriminant D or --seed HEX --bits N, not both")
        return operand("--discriminant", args.discriminant, hexadecimal=args.hex)
    if args.seed is None or args.bits is None:
        raise UsageError("give --discriminant D, or both --seed HEX and --bits N")
    try:
        return derive_discriminant(args.seed, args.bits)
    except ValueError as error:
        raise InputError(str(error)) from None


def _form(args: Namespace) -> FormInput | None:
    if args.form is None or isinstance(args.form, bytes):
        return args.form
    a, b = (operand("--form", text, hexadecimal=args.hex) for text in args.form)
    return a, b


def _seed(text: str) -> bytes:
    digits = text.strip().lower().removeprefix("0x").replace("_", "")
    if not re.fullmatch(r"[0-9a-f]{2}(:?\s*[0-9a-f]{2})*", digits):
        raise ArgumentTypeError(f"{quote(text)} is not bytes in hex, with two digits for each")
    return bytes.fromhex("".join(digits.replace(":", "").split()))


def _pair_or_bytes(text: str) -> list[str] | bytes:
    """A and B, which are read once ``--hex`` is known, or else Chia's bytes."""
    if "," not in text:
        return _chia_bytes(text)
    parts = text.split(",")
    if len(parts) != 2:
        raise ArgumentTypeError(f"{quote(text)} is not two integers A,B; c follows from them")
    return parts


def _chia_bytes(text: str) -> bytes:
    digits = "".join(word.removeprefix("0x") for word in re.split(r"[\s:_]+", text.lower()))
    if stray := re.search("[^0-9a-f]", digits):
        cause = f"{stray[0]!r} is no hex digit"
    elif len(digits) != 2 * FORM_BYTES:
        cause = f"those take {2 * FORM_BYTES} hex digits, not {len(digits)}"
    else:
        return bytes.fromhex(digits)
    raise ArgumentTypeError(
        f"{quote(text)} is not two integers A,B, nor Chia's {FORM_BYTES} bytes: {cause}"
    )
