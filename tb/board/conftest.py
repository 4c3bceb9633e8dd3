"""Boards, terminals and the command, for the tests in this folder."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing

import pytest

from xgcd.host.board import session
from xgcd.host.board.port import SerialPort
from xgcd.host.tools.programs import find_tool
from xgcd.model import Design
from xgcd.tb.board.simulated import CLOCK_HZ, FULL, SimulatedBoard
from xgcd.tb.board.terminal import Terminal


@pytest.fixture
def make_board() -> Iterator[Callable[..., SimulatedBoard]]:
    """Starts a board of any design."""
    if not find_tool("verilator"):
        pytest.skip("Verilator is missing")
    with ExitStack() as stack:

        def make(design: Design, clock_hz: int = CLOCK_HZ) -> SimulatedBoard:
            return stack.enter_context(closing(SimulatedBoard(design, clock_hz)))

        yield make


@pytest.fixture
def board(make_board: Callable[..., SimulatedBoard]) -> SimulatedBoard:
    """A board with the design ``FULL``."""
    return make_board(FULL)


@pytest.fixture
def terminal(monkeypatch: pytest.MonkeyPatch) -> Iterator[Terminal]:
    """A port with nothing behind it, on which this process's time-outs and pauses take no time."""
    with closing(Terminal(lambda request: b"")) as made:
        monkeypatch.setattr(SerialPort, "listen", lambda port, seconds: made.listen(port))
        monkeypatch.setattr(session, "POLL_SECONDS", (0, 0))
        yield made


@pytest.fixture
def port(terminal: Terminal, board: SimulatedBoard) -> str:
    """The path of ``terminal``, with ``board`` behind it."""
    terminal.respond = board.answer
    return terminal.path


@pytest.fixture
def notices() -> list[str]:
    """A place for what a core tells its ``notify``."""
    return []
