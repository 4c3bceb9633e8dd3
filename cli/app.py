"""The list of commands, and the exit status for each way that one can end."""

import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from ..host import CoreError, InputError, ToolError
from ..host.tools.processes import STOP_SIGNALS
from ..model import DesignError
from .arguments import Parser, UsageError
from .console import say
from .streams import replace_closed_streams, settle_output, write_lines

#: Each is a module here, with _ for -. It has a ``SUMMARY``, ``define(parser)`` for its help and
#: options, and ``run(args) -> status``.
COMMANDS = (
    *("generate", "registers", "gcd", "invert", "vdf", "poly-invert"),
    *("prove", "fpga", "asic", "sweep", "presets", "choose", "fusesoc"),
)

BAD_INPUT = 2
TOOL_FAILED = 3
#: What a shell reports for a program that SIGPIPE ended.
PIPE_CLOSED = 141


class _Stopped(BaseException):
    """A signal has arrived. Its number is the only argument."""


def main() -> NoReturn:
    """The program. A signal ends it only once its tools are stopped and its drafts removed."""

    def stop(number: int, frame: object) -> NoReturn:
        raise _Stopped(number)

    replace_closed_streams()
    for number in STOP_SIGNALS:
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, stop)
    try:
        sys.exit(run(sys.argv[1:]))
    except _Stopped as stopped:
        (number,) = stopped.args
        # A shell leaves its loop or script only if the signal itself ends the program.
        signal.signal(number, signal.SIG_DFL)
        settle_output()
        signal.raise_signal(number)
        sys.exit(128 + number)


def run(argv: Sequence[str]) -> int:
    """Run the command line ``argv``, and return its exit status."""
    try:
        return _dispatch(argv)
    except (UsageError, DesignError, InputError) as error:
        say(f"error: {error}")
        return BAD_INPUT
    except (ToolError, CoreError) as error:
        say(f"error: {error}")
        return TOOL_FAILED
    except BrokenPipeError:
        settle_output()
        return PIPE_CLOSED
    except OSError as error:
        settle_output()
        where = f"{error.filename}: " if error.filename else ""
        say(f"error: {where}{error.strerror or error}")
        return BAD_INPUT


def _dispatch(argv: Sequence[str]) -> int:
    parser = Parser(
        prog="xgcd", description="Generate extended-GCD hardware, and run operands through it."
    )
    parser.add_argument("--version", action="store_true", help="print the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", dest="command")
    # A command starts sooner if it imports no other.
    for name in argv[:1] if argv and argv[0] in COMMANDS else COMMANDS:
        module = import_module(f".{name.replace('-', '_')}", __package__)
        command = commands.add_parser(name, help=module.SUMMARY)
        module.define(command)
        command.set_defaults(run=module.run)
    args = parser.parse_args(argv)
    if args.version:
        write_lines(f"xgcd {_version()}")
        return 0
    if args.command is None:
        raise UsageError(f"give a command ({', '.join(commands.choices)}), or --help")
    status: int = args.run(args)
    return status


def _version() -> str:
    from importlib import metadata  # slow to import, and seldom needed

    try:
        return metadata.version("xgcd")
    except metadata.PackageNotFoundError:
        return "(not installed)"
