"""What ``Core``, ``VdfCore`` and ``PolyCore`` share: a simulator or a board, opened and closed."""

import os
import sys
from collections.abc import Callable
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, Generic, Self

from ...model import Design
from ...model.jobs.kind import JobKind, RequestT, ResultT
from ...model.serial_protocol import DEFAULT_BAUD
from ..errors import InputError
from ..sim.session import Simulator, check_job, open_session

if TYPE_CHECKING:
    from ..board.session import BoardSession


def to_stderr(message: str) -> None:
    """Where a core's notices go by default."""
    print(message, file=sys.stderr)


class BaseCore(Generic[RequestT, ResultT]):
    """A design in a simulator or on a board. Use it in a ``with`` statement, or call :meth:`close`.

    Args:
        design: The core to simulate. A board must not contradict it, and needs none.
        simulator: ``"verilator"``, ``"amaranth"``, or ``"auto"`` for Verilator where installed.
        trace: A file to write waveforms to.
        port: The serial device of a board to use in place of a simulator.
        baud: The rate that the board was built for, if it is not the default.
        notify: Gets a line of text when a build starts, the slower simulator stands in, a board
            says what it is, or there is a warning.

    Raises:
        InputError: ``trace`` cannot be written, ``port`` cannot be opened, the arguments
            contradict the board or each other, or the design or the board does another kind of
            job.
        ToolError: The simulator could not be built or started, or no board answers.
    """

    _job: JobKind[RequestT, ResultT]

    def __init__(
        self,
        design: Design | None = None,
        *,
        simulator: str = "auto",
        trace: str | os.PathLike[str] | None = None,
        port: str | os.PathLike[str] | None = None,
        baud: int | None = None,
        notify: Callable[[str], None] = to_stderr,
    ) -> None:
        if design is not None:
            check_job(self._job, design.engine)
        self._resources = ExitStack()
        self._session: Simulator[RequestT, ResultT] | BoardSession[RequestT, ResultT]
        if port is not None:
            if trace is not None or simulator != "auto":
                raise InputError("a board takes neither a simulator nor a trace")
            from ..board.session import open_board  # A simulator starts sooner without it.

            rate = DEFAULT_BAUD if baud is None else baud
            self._session = self._resources.enter_context(
                open_board(self._job, port, baud=rate, design=design, notify=notify)
            )
        elif baud is not None:
            raise InputError("a baud rate needs a port")
        elif design is None:
            raise InputError("give a design to simulate, or the port of a board")
        else:
            self._session = self._resources.enter_context(
                open_session(self._job, design, trace=trace, backend=simulator, notify=notify)
            )
        self._design = design or self._session.design

    @property
    def design(self) -> Design:
        """The design given, or else one with the board's capabilities and the default tuning."""
        return self._design

    @property
    def simulator(self) -> str:
        """What runs the jobs: ``"verilator"``, ``"amaranth"`` or ``"board"``."""
        return self._session.backend

    def close(self) -> None:
        """Stop the simulator and finish the trace, or wipe the board and release its port."""
        self._resources.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *ending: Any) -> None:
        self._resources.__exit__(*ending)
