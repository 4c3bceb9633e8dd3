# amaranth: UnusedElaboratable=no
"""Running requests on a board, through its serial port.

A job is a single exchange, which begins and ends with a wipe. So it depends on nothing that went
before, may be repeated freely, and leaves nothing behind.
"""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict

from ...model import Design, DesignError, Request, Result, Status
from ...model.registers import IDENTITY, MAJOR, REGISTERS
from ...rtl import make_engine
from ..errors import ToolError
from ..simulator import Run
from .capabilities import check_agrees, describe, design_from
from .link import Link
from .port import Port
from .script import Script

_STATUSES = {0: Status.OK} | {
    REGISTERS["error"][status.name.lower()].mask: status
    for status in (Status.NO_INVERSE, Status.BAD_OPERANDS, Status.NOT_CONVERGED)
}


class Board:
    """A board that has said what it is, and takes one request after another. See ``open_board``.

    Attributes:
        design: One with the board's capabilities, and the default tuning.
        max_cycles: No job takes longer.
    """

    backend = "board"

    def __init__(self, port: Port) -> None:
        self._device = port.device
        self._link: Link | None = Link(port)
        self._turn = threading.Lock()
        self._capabilities, self.max_cycles = self._identify()
        try:
            self.design = design_from(self._capabilities)
        except DesignError as error:
            raise ToolError(f"the core on {self._device} is unknown here: {error}") from None

    def run(self, request: Request) -> Run:
        """Run a ``request`` that fits the design, with the usual number of iterations.

        Raises:
            ToolError: The board did not answer, or not as it should. It may be asked again.
        """
        values = self._ask(job_script(self.design, request), cycles=self.max_cycles)
        if values is None or values["capabilities"] != self._capabilities:
            raise ToolError(f"the core on {self._device} has changed since the port was opened")
        if not values["status"] & REGISTERS["status"]["done"].mask:
            raise ToolError(f"the core on {self._device} did not finish its job")
        if values["error"] not in _STATUSES:
            raise ToolError(f"the core on {self._device} reported ERROR {values['error']:#x}")
        result = Result(
            status=_STATUSES[values["error"]],
            gcd=values.get("gcd"),
            x=values["x"],
            y=_signed(values["y"], self.design.width + 1) if "y" in values else None,
            iterations=values["iterations"],
        )
        return Run(result, values["cycles"])

    def close(self) -> None:
        """Wipe the board, where a job that was cut short may have left its numbers."""
        script = Script()
        script.set("command", wipe=1)
        try:
            if self._ask(script) is None:
                raise ToolError(f"the core on {self._device} refused the command")
        finally:
            self._link = None

    def _identify(self) -> tuple[int, int]:
        """``CAPABILITIES`` and ``MAX_CYCLES``. It only reads, since the core may not be ours."""
        script = Script()
        for name in ("id", "version", "capabilities", "max_cycles"):
            script.read(name)
        values = self._ask(script)
        if values is None or values["id"] != IDENTITY:
            raise ToolError(f"{self._device} is not an xgcd board: its ID register is wrong")
        major = values["version"] >> REGISTERS["version"]["major"].offset
        if major != MAJOR:
            raise ToolError(
                f"the core on {self._device} has version {major} of the registers, "
                f"and this xgcd version {MAJOR}: build its bitstream again"
            )
        return values["capabilities"], values["max_cycles"]

    def _ask(self, script: Script, *, cycles: int = 0) -> dict[str, int] | None:
        """What ``script`` reads, or ``None`` if the board has not all of those registers."""
        with self._turn:
            if self._link is None:
                raise ToolError(f"{self._device} is closed: open it again")
            reply = self._link.exchange(script.commands, reads=script.reads, cycles=cycles)
        if reply.faults or len(reply.words) != script.reads:
            return None
        return script.values(reply.words)


def job_script(design: Design, request: Request) -> Script:
    """All the accesses of one job."""
    script, width = Script(), design.width
    script.set("command", wipe=1)
    script.set(
        "config",
        operand_bits=request.operand_bits,
        variable_time=not request.constant_time,
        montgomery=request.montgomery,
    )
    script.write("a", request.a, width)
    script.write("b", request.b, width)
    if design.with_scale:
        script.write("scale", request.scale, width)
    script.set("command", start=1)
    script.wait_while("status", "busy")
    for name in ("capabilities", "status", "error", "cycles", "iterations"):
        script.read(name)
    script.read("x", width)
    if not design.inverse_only:
        script.read("y", width + 1)
        script.read("gcd", width)
    script.set("command", wipe=1)
    return script


def _signed(value: int, bits: int) -> int:
    sign = 1 << bits - 1
    return (value & sign - 1) - (value & sign)


@contextmanager
def open_board(
    device: str | os.PathLike[str],
    *,
    baud: int,
    design: Design | None,
    notify: Callable[[str], None],
) -> Iterator[Board]:
    """Use the board on ``device`` for a ``with`` block, and wipe it however that ends.

    ``notify`` gets a line that says what the board is, unless ``design`` does, and any warnings.

    Raises:
        InputError: ``device`` cannot be opened, or the board contradicts ``design``.
        ToolError: No xgcd board answers there.
    """
    with closing(Port(device, baud)) as port:
        board = Board(port)
        try:
            if design is None:
                notify(f"using the board on {port.device}: {describe(board.design)}")
            else:
                _compare(board, design, notify)
            yield board
        finally:
            try:
                board.close()
            except ToolError:
                # The answers are right all the same, and an earlier error matters more.
                notify(f"warning: could not wipe the board on {port.device}: reset it")


def _compare(board: Board, design: Design, notify: Callable[[str], None]) -> None:
    check_agrees(board.design, asdict(design))
    expected = make_engine(design).max_cycles
    if board.max_cycles != expected:
        notify(
            f"warning: the board is tuned differently: its longest job has {board.max_cycles} "
            f"cycles, and the design's {expected}"
        )
