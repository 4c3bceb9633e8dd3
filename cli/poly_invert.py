"""``xgcd poly-invert``: inverses of polynomials, on a board or a simulated core for each ring."""

from argparse import Namespace
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import cache

from ..host import PolyCore
from ..host.batch.polynomials import open_poly_batch
from ..host.batch.spool import Batch
from ..host.cores.poly_pool import open_pool
from ..host.notation.coefficients import Notation, parse_polynomial
from ..host.notation.numbers import show_design
from ..host.notation.rounding import check_argument
from ..host.sim.session import check_job
from ..model import Design
from ..model.engines import ENGINES, engines_for
from ..model.jobs import POLY
from ..model.poly import RINGS, Ring, schedule
from .arguments import Parser, UsageError, add_hex_option, given
from .board import add_board_options, core_on_port
from .console import progress_bar, say
from .design_options import add_option, named_design
from .results import print_one, print_row
from .simulation import add_simulator_options, simulator_options

SUMMARY = "invert a polynomial on a simulated core or a board"

#: A job with more cycles is announced, since off a terminal nothing else shows until it ends.
LONG_JOB_CYCLES = 2_000_000

_OPTIONS = [name for engine in engines_for(POLY) for name in ENGINES[engine].options]
_TUNING = [name for name in _OPTIONS if name != "ring"]
_CoreFor = Callable[[Design], PolyCore]


def define(parser: Parser) -> None:
    parser.description = (
        "Find a polynomial's inverse in a ring. If a single job has none, exit with 1."
    )
    parser.usage = "%(prog)s [options] (--ring NAME POLY | --batch FILE)"
    parser.epilog = (
        f"These rings have names: {', '.join(RINGS)}. A board says which it has. With --ring, "
        "--preset or --port, a batch needs no ring column, and may name no other ring."
    )
    parser.add_argument(
        "poly",
        nargs="*",
        metavar="POLY",
        help="integer coefficients, constant term first, with commas or spaces between them; "
        "or terms, as in '1 - x + 2*x^3'",
    )
    parser.add_argument(
        "--batch", metavar="FILE", help="JSON Lines or CSV with the columns ring,poly; - is stdin"
    )
    forms = parser.add_mutually_exclusive_group()
    for form, purpose in (
        ("packed", "a polynomial is one number, whose bit i is the coefficient of x^i"),
        ("positions", "a polynomial is a list of the powers of x that it has"),
    ):
        forms.add_argument(
            f"--{form}", dest="form", action="store_const", const=form, help=f"modulo 2: {purpose}"
        )
    add_hex_option(parser, "coefficients, bits and positions")
    parser.add_argument("--json", action="store_true", help="print one JSON object per job")
    add_simulator_options(parser)
    add_board_options(parser)
    group = parser.add_argument_group("design")
    group.add_argument("--preset", metavar="NAME", help="a poly design from `xgcd presets`")
    group.add_argument(
        "--engine", choices=engines_for(POLY), help="the only engine for polynomials"
    )
    for name in _OPTIONS:
        add_option(group.add_argument, name)


def run(args: Namespace) -> int:
    """Check every job, and only then run them."""
    named = named_design(args)
    if named:
        check_job(POLY, named.engine)
    simulation = simulator_options(args)
    simulation["notify"] = cache(say)  # Many cores may start, with the same thing to say.
    if args.batch is None and not args.poly:
        raise UsageError("give --ring NAME and the coefficients POLY, or --batch FILE")
    if args.batch is not None and args.poly:
        raise UsageError("give either POLY or --batch FILE, not both")

    with ExitStack() as stack:
        # Lanes that were not asked for are left to the board.
        has_lanes = given(args, ("preset", "lanes"))
        board = core_on_port(args, PolyCore, named if has_lanes else None, stack)
        pool = stack.enter_context(open_pool(lambda design: PolyCore(design, **simulation)))
        core_for = (lambda design: board) if board else pool
        design = board.design if board else named
        if args.batch is None:
            return _run_one(args, design, core_for)
        batch = open_poly_batch(
            args.batch,
            design,
            _notation(args),
            on_board=board is not None,
            tuning=given(args, _TUNING),
            traced=args.trace is not None,
        )
        designs, jobs = stack.enter_context(batch)
        if jobs:
            _run_batch(args, designs, jobs, core_for)
        else:
            say("the batch has no jobs")
    return 0


def _notation(args: Namespace) -> Notation:
    return Notation(args.form or "coefficients", args.hex)


def _is_tuned(args: Namespace) -> bool:
    """Whether the command line says more of the design than its ring."""
    return bool(given(args, ("preset", *_TUNING)))


def _run_one(args: Namespace, design: Design | None, core_for: _CoreFor) -> int:
    if design is None:
        raise UsageError("say which ring the polynomial is in, with --ring NAME or --preset NAME")
    text = " ".join(args.poly)
    coefficients = parse_polynomial(text, Ring.parse(design.ring), _notation(args))
    if not args.hex:
        check_argument("poly", text)
    _announce(design, args)
    core = core_for(design)
    with progress_bar(core.cycles, "cycles") as bar:
        answer = core.invert(coefficients, progress=bar.show)
    return print_one(vars(answer), json=args.json)


def _run_batch(args: Namespace, designs: Sequence[Design], jobs: Batch, core_for: _CoreFor) -> None:
    cycles = []
    for design in designs:
        _announce(design, args)
        # A build that fails does so before there are any results.
        cycles.append(core_for(design).cycles)

    done = 0
    with progress_bar(sum(cycles[place] for place, *_ in jobs), "cycles") as bar:

        def show(more: int) -> None:
            bar.show(done + more)

        for place, *poly in jobs:
            answer = core_for(designs[place]).invert(poly, progress=show)
            bar.make_way()
            print_row(vars(answer), first=not done, json=args.json)
            done += cycles[place]
            bar.show(done)


def _announce(design: Design, args: Namespace) -> None:
    """Say what the command line does not tell of a ``design`` to simulate."""
    if args.port is not None:
        return
    if not _is_tuned(args):
        say(f"using the {show_design(design)}")
    cycles = schedule.cycles(design)
    if cycles > LONG_JOB_CYCLES:
        say(f"each job takes {cycles:,} cycles, so expect a long wait; a terminal shows how long")
