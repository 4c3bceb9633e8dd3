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
from typing import Generic

from ...model import Design, DesignError, Status
from ...model.jobs.kind import BoardJobKind, JobKind, RequestT, ResultT
from ...model.registers import REGISTERS
from ..errors import InputError, ToolError
from ..sim.backend import Progress
from ..sim.session import TimedResult
from .capabilities import check_agrees, describe, design_from
from .link import Link
from .port import SerialPort
from .script import Script

_FLAGS = (Status.NO_INVERSE, Status.BAD_OPERANDS, Status.NOT_CONVERGED)
_FAULT = REGISTERS["error"]["fault"].mask


class BoardSession(Generic[RequestT, ResultT]):
    """A board that has said what it is, and takes one request after another. See ``open_board``.

    Attributes:
        design: One with the board's capabilities, and the default tuning.
        max_cycles: No job takes longer.
    """

    backend = "board"

    def __init__(self, job: BoardJobKind[RequestT, ResultT], port: SerialPort) -> None:
        self._job, self._map, self._device = job, job.registers, port.device
        self._link: Link | None = Link(port)
        self._turn = threading.Lock()
        causes = self._map.registers["error"]
        self._statuses = {0: Status.OK} | {causes[flag.name.lower()].mask: flag for flag in _FLAGS}
        self._capabilities, self.max_cycles = self._identify()
        try:
            self.design = design_from(job, self._capabilities, self._read)
        except DesignError as error:
            raise ToolError(f"the core on {self._device} is unknown here: {error}") from None

    def run(self, request: RequestT, progress: Progress | None = None) -> TimedResult[ResultT]:
        """Run a ``request`` that fits the design. A board reports no ``progress``.

        Raises:
            ToolError: The board did not answer, or not as it should. It may be asked again.
        """
        values = self._ask(job_script(self._job, self.design, request), cycles=self.max_cycles)
        if values is None or values.pop("capabilities") != self._capabilities:
            raise ToolError(f"the core on {self._device} has changed since the port was opened")
        if not values.pop("status") & self._map.registers["status"]["done"].mask:
            raise ToolError(f"the core on {self._device} did not finish its job")
        error, cycles = values.pop("error"), values.pop("cycles")
        if values.pop("last_error", error) != error or error & _FAULT:
            raise ToolError(f"the core on {self._device} found a fault in itself, and was wiped")
        if error not in self._statuses:
            raise ToolError(f"the core on {self._device} reported ERROR {error:#x}")
        return TimedResult(
            self._job.from_registers(self.design, self._statuses[error], values), cycles
        )

    def close(self) -> None:
        """Wipe the board, where a job that was cut short may have left its numbers."""
        script = Script(self._map)
        script.set("command", wipe=1)
        try:
            if self._ask(script) is None:
                raise ToolError(f"the core on {self._device} refused the command")
        finally:
            self._link = None

    def _identify(self) -> tuple[int, int]:
        """``CAPABILITIES`` and ``MAX_CYCLES``. It only reads, since the core may not be ours."""
        script = Script(self._map)
        for name in ("id", "version", "capabilities", "max_cycles"):
            script.read(name)
        values = self._ask(script)
        if values is None or values["id"] != self._map.identity:
            raise ToolError(f"{self._device} is not an xgcd board: its ID register is wrong")
        major = self._map.registers["version"].split(values["version"])["major"]
        if major != self._map.major:
            raise ToolError(
                f"the core on {self._device} has version {major} of the registers, "
                f"and this xgcd version {self._map.major}: build its bitstream again"
            )
        return values["capabilities"], values["max_cycles"]

    def _read(self, name: str, bits: int) -> int:
        script = Script(self._map)
        script.read(name, bits)
        if (values := self._ask(script)) is None:
            raise ToolError(f"the core on {self._device} refused a read of {name.upper()}")
        return values[name]

    def _ask(self, script: Script, *, cycles: int = 0) -> dict[str, int] | None:
        with self._turn:
            if self._link is None:
                raise ToolError(f"{self._device} is closed: open it again")
            return self._link.exchange(script, cycles)


def job_script(job: BoardJobKind[RequestT, ResultT], design: Design, request: RequestT) -> Script:
    """All the accesses of one job."""
    script = Script(job.registers)
    script.set("command", wipe=1)
    for name, (value, bits) in job.to_registers(design, request).items():
        script.write(name, value, bits)
    script.set("command", start=1)
    script.wait_while("status", "busy")
    for name in ("capabilities", "status", "error", "cycles"):
        script.read(name)
    for name, bits in job.result_registers(design, request).items():
        script.read(name, bits)
    if design.self_check:  # A fault may have wiped the results while they were read.
        script.read("error", label="last_error")
    script.set("command", wipe=1)
    return script


@contextmanager
def open_board(
    job: JobKind[RequestT, ResultT],
    device: str | os.PathLike[str],
    *,
    baud: int,
    design: Design | None,
    notify: Callable[[str], None],
) -> Iterator[BoardSession[RequestT, ResultT]]:
    """Use the board on ``device`` for a ``with`` block, and wipe it however that ends.

    ``notify`` gets a line that says what the board is, unless ``design`` does, and any warnings.

    Raises:
        InputError: ``device`` cannot be opened, or the board contradicts ``design``.
        ToolError: No xgcd board answers there.
    """
    if not isinstance(job, BoardJobKind):
        raise InputError(f"{job.activity} runs in a simulator, and not on a board")
    with closing(SerialPort(device, baud)) as port:
        board = BoardSession(job, port)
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


def _compare(
    board: BoardSession[RequestT, ResultT], design: Design, notify: Callable[[str], None]
) -> None:
    from ...rtl import Peripheral  # Amaranth is slow to import

    check_agrees(board.design, asdict(design))
    expected = Peripheral(design).binding.max_cycles()
    if board.max_cycles != expected:
        notify(
            f"warning: the board is tuned differently: its longest job has {board.max_cycles} "
            f"cycles, and the design's {expected}"
        )
