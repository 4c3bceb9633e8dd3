"""The options of every command that can run its jobs on a board."""

from argparse import Namespace
from contextlib import ExitStack
from typing import Any, TypeVar

from ..host.board.capabilities import check_agrees
from ..host.cores.base import BaseCore
from ..model import Design
from ..model.serial_protocol import DEFAULT_BAUD
from .arguments import Parser, UsageError, count, refuse
from .console import say
from .design_options import chosen_engine, given_options

CoreT = TypeVar("CoreT", bound=BaseCore[Any, Any])


def add_board_options(parser: Parser) -> None:
    """Add ``--port`` and ``--baud``."""
    parser.add_argument("--port", metavar="DEVICE", help="use the board on this serial port")
    parser.add_argument(
        "--baud", type=count, metavar="N", help=f"the board's baud rate (default {DEFAULT_BAUD})"
    )


def core_on_port(
    args: Namespace, core_type: type[CoreT], named: Design | None, stack: ExitStack
) -> CoreT | None:
    """The board on ``--port``, if there is one, and no design option contradicts it."""
    if args.port is None:
        if args.baud is not None:
            raise UsageError("--baud needs --port")
        return None
    refuse(args, ("trace", "simulator"), "a simulation, and --port runs a board")
    board = core_type(named, port=args.port, baud=args.baud, notify=say)
    stack.enter_context(board)
    options = given_options(args)
    check_agrees(board.design, {"engine": chosen_engine(options, board.design.engine), **options})
    return board
