"""What ``gcd`` and ``invert`` share: operands in, a design to fit them, results out."""

from argparse import Namespace
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from ..host import Core
from ..host.batch.integers import Batch, Row, open_batch
from ..host.cores.gcd_limits import check_integer_design, check_integer_engine, job_width
from ..model import MAX_WIDTH, Design
from ..model.design import OWNERS, adjusted
from ..model.serial_protocol import DEFAULT_BAUD
from .arguments import NUMBERS_HELP, Parser, UsageError, add_hex_option, count, operand
from .console import progress_bar, say
from .design_options import (
    add_design_options,
    chosen_engine,
    given_options,
    named_design,
    spelt_out,
)
from .results import print_one, print_row
from .simulation import add_simulator_options, simulator_options

#: The widths that a command picks from. They are few, so that compiled simulators are reused.
STANDARD_WIDTHS = (64, 256, 384, 512, 521, 1024, 2048, 3072, MAX_WIDTH)

Answer = TypeVar("Answer")


@dataclass(frozen=True, kw_only=True)
class Operation(Generic[Answer]):
    """A kind of job.

    Attributes:
        operands: Each operand's name, which is also its batch column, and its help.
        defaults: The fields of the design to use when none is named.
        tunings: Its further fields, for each engine that has any.
        check_design: Refuses a design that cannot do this kind of job, scaled as asked.
        check: Takes the operands, the bits available and any scaling, and returns the bits needed.
        method: The method of ``Core`` that does the job.
    """

    operands: Mapping[str, str]
    defaults: Mapping[str, Any]
    tunings: Mapping[str, Mapping[str, int]]
    check_design: Callable[..., None]
    check: Callable[..., int]
    method: Callable[..., Answer]


def add_job_options(parser: Parser, operation: Operation[Answer]) -> None:
    """Add the operands, the options for running them, and those of the design."""
    parser.usage = f"%(prog)s [options] ({_placeholders(operation)} | --batch FILE)"
    parser.epilog = f"{NUMBERS_HELP} Without --preset or --width, a design that fits is picked."
    for name, purpose in operation.operands.items():
        # With nargs="?" instead, an option between two operands would end them.
        parser.add_argument(name, metavar=name.upper(), help=purpose).required = False
    parser.add_argument(
        "--batch",
        metavar="FILE",
        help=f"JSON Lines or CSV with the columns {','.join(operation.operands)}; - is stdin",
    )
    add_hex_option(parser, "the operands")
    parser.add_argument("--json", action="store_true", help="print one JSON object per job")
    parser.add_argument(
        "--mode", choices=["constant", "variable"], help="for a core that chooses (variable)"
    )
    parser.add_argument(
        "--operand-bits", type=count, metavar="N", help="run a job narrower than the core"
    )
    add_simulator_options(parser)
    parser.add_argument("--port", metavar="DEVICE", help="use the board on this serial port")
    parser.add_argument(
        "--baud", type=count, metavar="N", help=f"the board's baud rate (default {DEFAULT_BAUD})"
    )
    add_design_options(parser, gcd_only=True)


def run_jobs(args: Namespace, operation: Operation[Answer], **scaling: Any) -> Answer | None:
    """Check every job, then run and print each. Returns the answer, unless it was a batch.

    ``scaling`` holds the options that were given for scaling an inverse.
    """
    check_integer_engine(args.engine or chosen_engine(given_options(args)))
    if named := named_design(args):
        check_integer_design(named)
    if args.port is not None:
        with _open_board(args, named) as board:
            return _run_jobs(args, operation, scaling, board.design, board)
    if args.baud is not None:
        raise UsageError("--baud needs --port")
    return _run_jobs(args, operation, scaling, named, None)


def _open_board(args: Namespace, named: Design | None) -> Core:
    """The board on ``--port``, if no design option contradicts it."""
    for option in ("trace", "simulator"):
        if getattr(args, option) is not None:
            raise UsageError(f"--{option} is for a simulation, and --port runs a board")
    from ..host.board.capabilities import check_agrees  # It imports Amaranth, which is slow.

    options = given_options(args)
    if named is None and options.keys() & OWNERS:
        options = {"engine": chosen_engine(options)} | options
    with ExitStack() as stack:
        board = stack.enter_context(Core(named, port=args.port, baud=args.baud, notify=say))
        check_agrees(board.design, options)
        stack.pop_all()
    return board


def _run_jobs(
    args: Namespace,
    operation: Operation[Answer],
    scaling: Mapping[str, Any],
    named: Design | None,
    board: Core | None,
) -> Answer | None:
    """The jobs, on ``board`` or else on a simulator, which starts only once all are checked."""
    design = named or _default_design(args, operation)
    if scaling and design.engine == "jump" and board is None:
        design = replace(design, with_scale=True)
    operation.check_design(design, **scaling)
    if args.mode == "variable" and design.constant_time:
        advice = ""
        if named and named.engine != "sict" and board is None:
            advice = (
                f"; for one that chooses, give: {spelt_out(replace(named, constant_time=False))}"
            )
        raise UsageError(f"--mode variable contradicts a constant-time design{advice}")
    options = {"constant_time": args.mode == "constant", "operand_bits": args.operand_bits}
    available = job_width(design, **options)
    options |= scaling
    simulation = simulator_options(args)

    needed = args.operand_bits or 0

    def check(*operands: int) -> None:
        nonlocal needed
        needed = max(needed, operation.check(*operands, available, **scaling))

    with ExitStack() as stack:
        jobs: Batch | list[Row]
        if args.batch is None:
            jobs = [_operands(args, operation)]
            check(*jobs[0])
        elif any(getattr(args, name) is not None for name in operation.operands):
            raise UsageError(f"give either {_placeholders(operation)} or --batch FILE, not both")
        else:
            notation = {"hexadecimal": args.hex, "montgomery": "montgomery" in scaling}
            batch = open_batch(args.batch, list(operation.operands), check, **notation)
            jobs = stack.enter_context(batch)
        if not jobs:
            say("the batch has no jobs")
            return None
        if named is None:
            design = replace(design, width=next(w for w in STANDARD_WIDTHS if w >= needed))

        core = board or stack.enter_context(Core(design, **simulation))
        if design != named:
            say(f"using the {design}")
        if (
            named
            and operation.defaults.get("constant_time")
            and design.has_mode
            and args.mode is None
        ):
            say("running in variable time: add --mode constant for the worst-case count")
        if args.batch is None:
            answer = operation.method(core, *next(iter(jobs)), **options)
            print_one(vars(answer), json=args.json)
            return answer

        bar = stack.enter_context(progress_bar(len(jobs), "jobs"))
        for index, operands in enumerate(jobs):
            answer = operation.method(core, *operands, **options)
            bar.make_way()
            print_row(vars(answer), first=index == 0, json=args.json)
            bar.show(index + 1)
        return None


def _default_design(args: Namespace, operation: Operation[Answer]) -> Design:
    """The operation's own design at its widest, changed by whichever options are given."""
    options = given_options(args)
    if args.mode == "variable" or args.odd == 2:
        options.setdefault("constant_time", False)
    engine = chosen_engine(options)
    defaults = {**operation.defaults, **operation.tunings.get(engine, {})}
    options |= {"engine": engine, "width": MAX_WIDTH}
    return Design(**adjusted(defaults, options))


def _operands(args: Namespace, operation: Operation[Answer]) -> Row:
    texts = {name: getattr(args, name) for name in operation.operands}
    if None in texts.values():
        raise UsageError(f"give the operands {_placeholders(operation)}, or --batch FILE")
    return tuple(operand(name, text, hexadecimal=args.hex) for name, text in texts.items())


def _placeholders(operation: Operation[Answer]) -> str:
    return " ".join(operation.operands).upper()
