"""What ``gcd`` and ``invert`` share: operands in, a design to fit them, results out."""

from argparse import Namespace
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import Any

from ..host import Core
from ..host.batch.integers import open_batch
from ..host.batch.spool import Batch, Row
from ..host.cores.gcd_limits import check_modulus, job_width
from ..host.notation.numbers import show_design
from ..host.sim.session import check_job
from ..model import MAX_WIDTH, Design
from ..model.design import adjusted
from ..model.engines import ENGINES
from ..model.jobs import GCD
from .arguments import (
    NUMBERS_HELP,
    Parser,
    UsageError,
    add_hex_option,
    count,
    given,
    operand,
)
from .board import add_board_options, core_on_port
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


@dataclass(frozen=True, kw_only=True)
class IntegerCommand:
    """What tells ``gcd`` from ``invert``.

    Attributes:
        operands: Each operand's name, which is also its batch column, and its help.
        defaults: The options of the design to use when none is named, where its engine has them.
        check_design: Refuses a design that cannot do it, scaled as asked.
        check: Takes the operands, the bits available and any scaling, and returns the bits needed.
        method: The method of ``Core`` that does the job.
    """

    operands: Mapping[str, str]
    defaults: Mapping[str, Any]
    check_design: Callable[..., None]
    check: Callable[..., int]
    method: Callable[..., object]


def add_job_options(parser: Parser, command: IntegerCommand) -> None:
    """Add the operands, the options for running them, and those of the design."""
    parser.usage = f"%(prog)s [options] ({_placeholders(command)} | --batch FILE)"
    parser.epilog = (
        f"{NUMBERS_HELP} Without --preset, --width or --modulus, a design that fits is picked."
    )
    for name, purpose in command.operands.items():
        # With nargs="?" instead, an option between two operands would end them.
        parser.add_argument(name, metavar=name.upper(), help=purpose).required = False
    parser.add_argument(
        "--batch",
        metavar="FILE",
        help=f"JSON Lines or CSV with the columns {','.join(command.operands)}; - is stdin",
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
    add_board_options(parser)
    add_design_options(parser, GCD)


def run_jobs(args: Namespace, command: IntegerCommand, **scaling: Any) -> int:
    """Check every job, then run and print each. Returns the exit status.

    ``scaling`` holds the options that were given for scaling an inverse.
    """
    check_job(GCD, args.engine or chosen_engine(given_options(args)))
    if named := named_design(args):
        check_job(GCD, named.engine)
    with ExitStack() as stack:
        board = core_on_port(args, Core, named, stack)
        design = board.design if board else _design_to_simulate(args, command, named, scaling)
        command.check_design(design, **scaling)
        _check_mode(args, design, None if board else named)
        options = {"constant_time": args.mode == "constant", "operand_bits": args.operand_bits}
        available = job_width(design, **options)
        simulation = simulator_options(args)
        jobs, needed = _read_jobs(args, command, design, available, scaling, stack)
        if not jobs:
            say("the batch has no jobs")
            return 0

        if not (board or named):
            standard = next(width for width in STANDARD_WIDTHS if width >= needed)
            design = replace(design, width=min(standard, design.width))
        core = board or stack.enter_context(Core(design, **simulation))
        if not board and design != named:
            say(f"using the {show_design(design)}")
        expects_constant = command.defaults.get("constant_time") and args.mode is None
        if (board or named) and expects_constant and design.has_mode:
            say("running in variable time: add --mode constant for the worst-case count")
        answers = (command.method(core, *operands, **options, **scaling) for operands in jobs)
        if args.batch is None:
            return print_one(vars(next(answers)), json=args.json)
        _print_batch(answers, len(jobs), json=args.json)
        return 0


def _design_to_simulate(
    args: Namespace, command: IntegerCommand, named: Design | None, scaling: Mapping[str, Any]
) -> Design:
    """The named design, or the command's own at its widest. It gets a scale if it needs one."""
    if (design := named) is None:
        options = given_options(args)
        name = chosen_engine(options)
        engine = ENGINES[name]
        assert engine.widths
        defaults = {n: v for n, v in command.defaults.items() if n in engine.options}
        is_unbounded = engine.no_bound and engine.no_bound.options.items() <= options.items()
        if args.mode == "variable" or is_unbounded:
            defaults.pop("constant_time", None)
        design = adjusted(defaults, options | {"engine": name, "width": engine.widths[-1]})
    return (
        replace(design, with_scale=True) if scaling and "with_scale" in design.options else design
    )


def _check_mode(args: Namespace, design: Design, named: Design | None) -> None:
    if args.mode == "variable" and design.constant_time:
        advice = ""
        if named and (other := replace(named, constant_time=False)).has_mode:
            advice = f"; for one that chooses, give: {spelt_out(other)}"
        raise UsageError(f"--mode variable contradicts a constant-time design{advice}")


def _read_jobs(
    args: Namespace,
    command: IntegerCommand,
    design: Design,
    available: int,
    scaling: Mapping[str, Any],
    stack: ExitStack,
) -> tuple[Batch | list[Row], int]:
    """Every job's operands, each checked against the ``available`` bits, and the bits they need."""
    needed = args.operand_bits or 0

    def check(*operands: int) -> None:
        nonlocal needed
        check_modulus(design, operands[-1])
        needed = max(needed, command.check(*operands, available, **scaling))

    if args.batch is None:
        check(*(operands := _operands(args, command)))
        return [operands], needed
    if given(args, command.operands):
        raise UsageError(f"give either {_placeholders(command)} or --batch FILE, not both")
    notation = {"hexadecimal": args.hex, "montgomery": "montgomery" in scaling}
    batch = stack.enter_context(open_batch(args.batch, list(command.operands), check, **notation))
    return batch, needed


def _print_batch(answers: Iterable[object], total: int, *, json: bool) -> None:
    with progress_bar(total, "jobs") as bar:
        for index, answer in enumerate(answers):
            bar.make_way()
            print_row(vars(answer), first=index == 0, json=json)
            bar.show(index + 1)


def _operands(args: Namespace, command: IntegerCommand) -> Row:
    texts = given(args, command.operands)
    if len(texts) < len(command.operands):
        raise UsageError(f"give the operands {_placeholders(command)}, or --batch FILE")
    return tuple(operand(name, text, hexadecimal=args.hex) for name, text in texts.items())


def _placeholders(command: IntegerCommand) -> str:
    return " ".join(command.operands).upper()
