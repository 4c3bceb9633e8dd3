# amaranth: UnusedElaboratable=no
"""Running requests on a board, through its serial port.

A job begins and ends with a wipe, so it may be begun again at any time and leaves nothing behind.
Where it fits, it is a single exchange, which the link repeats. Otherwise the requests that change
the board are sent only once, and the whole job is repeated if one is lost or the board is reset.
"""

import os
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict
from functools import partial
from typing import Any, Generic

from ...model import Design, DesignError
from ...model.jobs import KINDS
from ...model.jobs.kind import STATUS_OF_ERROR, JobKind, RequestT, ResultT
from ...model.registers import GCD_REGISTERS
from ..errors import InputError, ToolError
from ..sim.backend import Progress
from ..sim.session import TimedResult
from .capabilities import check_agrees, describe, design_from
from .job_scripts import job_results, job_start, whole_job
from .link import Link, LostError
from .port import SerialPort
from .script import Script
from .watchdog import Watchdog

#: How often a job of several exchanges is begun.
ATTEMPTS = 5
#: The most cycles that the bridge is left to wait for. The host polls a job that may take more.
LONGEST_WAIT = 1 << 22
#: The pause between two polls doubles from the first of these seconds to the second.
POLL_SECONDS = (0.001, 0.1)

_FAULT, _IGNORED_WRITE = (GCD_REGISTERS["error"][name].mask for name in ("fault", "ignored_write"))
_BUSY, _DONE = (GCD_REGISTERS["status"][name].mask for name in ("busy", "done"))


class BoardSession(Generic[RequestT, ResultT]):
    """A board that has said what it is, and takes one request after another. See ``open_board``.

    Attributes:
        design: One with the board's capabilities, and the default of any tuning that it hides.
        max_cycles: What MAX_CYCLES reads.
    """

    backend = "board"
    design: Design

    def __init__(
        self,
        job: JobKind[RequestT, ResultT],
        port: SerialPort,
        notify: Callable[[str], None] = lambda message: None,
    ) -> None:
        self._job, self._device, self._notify = job, port.device, notify
        self._link: Link | None = Link(port)
        # Closing need not wait for a whole job.
        self._job_turn, self._link_turn = threading.Lock(), threading.RLock()
        kind, values = self._identify()
        if kind is not job:
            raise InputError(
                f"{job.activity} needs another bitstream: the board on {self._device} has the "
                f"{describe(BoardSession(kind, port).design)}; for its jobs, use {kind.usage}"
            )
        self.max_cycles = values["max_cycles"]
        self._identity = {
            name: values[name] if name in values else self._read(name) for name in job.identifying
        }
        try:
            self.design = design_from(job, values["capabilities"], self._read)
            self.design = job.probe(self.design, lambda request: self.run(request).result)
        except DesignError as error:
            raise ToolError(f"the core on {self._device} is unknown here: {error}") from None

    def run(self, request: RequestT, progress: Progress | None = None) -> TimedResult[ResultT]:
        """Run a ``request`` that fits the design.

        If the job is long, ``progress`` gets the core's count now and then, or else the cycles so
        far. An exception from it, like an interrupt, ends the job with a wipe.

        Raises:
            ToolError: The board did not answer, or not as it should. It may be asked again.
        """
        attempt: Callable[[], Mapping[str, int]]
        if self._job.progress or self.max_cycles > LONGEST_WAIT:
            script = job_start(self.design, request)
            attempt = partial(self._run_polled, script, job_results(self.design, request), progress)
        else:
            script = whole_job(self.design, request, self.max_cycles)
            attempt = partial(self._ask_same_core, script)

        with self._job_turn, self._wiping_after_failure():
            for _ in range(0 if script.is_repeatable else ATTEMPTS - 1):
                try:
                    return self._result(attempt())
                except LostError as error:
                    self._notify(f"warning: starting the job again: {error}")
            return self._result(attempt())

    def close(self) -> None:
        """Wipe the board, where a job that was cut short may have left its numbers."""
        with self._link_turn:
            try:
                self._wipe()
            finally:
                self._link = None

    def _run_polled(
        self, start: Script, results: Script, progress: Progress | None
    ) -> dict[str, int]:
        """What ``results`` reads, once the job that ``start`` begins has ended or is gone."""
        watchdog, (pause, longest_pause) = Watchdog(self._job, self.max_cycles), POLL_SECONDS
        self._ask_same_core(start)
        while (values := self._ask_same_core(watchdog.poll))["status"] & _BUSY:
            watchdog.note(values)
            if watchdog.is_hung:
                raise ToolError(
                    f"the core on {self._device} has hung: it made no progress within its bound "
                    f"of {self.max_cycles} cycles"
                )
            if progress:
                progress(watchdog.count)
            time.sleep(pause)
            pause = min(2 * pause, longest_pause)
        values = self._ask_same_core(results)
        with suppress(LostError):  # That is no reason to run the job again. Closing wipes as well.
            self._wipe()
        return values

    def _result(self, values: Mapping[str, int]) -> TimedResult[ResultT]:
        """The result in the registers of a job, if they show that it ran undisturbed."""
        core, error = f"the core on {self._device}", values["error"]
        if not values["status"] & _DONE:
            raise LostError(f"{core} did not finish its job: was the board reset?")
        if values.get("last_error", error) != error or error & _FAULT:
            raise ToolError(f"{core} found a fault in itself, and was wiped")
        if error not in STATUS_OF_ERROR:
            # A request that the line has doubled brings more words than the job takes.
            failure = LostError if error & _IGNORED_WRITE else ToolError
            raise failure(f"{core} reported ERROR {error:#x}")
        others = {*self._identity, "status", "error", "last_error", "cycles"}
        results = {name: value for name, value in values.items() if name not in others}
        try:
            result = self._job.from_registers(self.design, STATUS_OF_ERROR[error], results)
        except ValueError as cause:
            raise LostError(f"on {self._device}, {cause}") from None
        return TimedResult(result, values["cycles"])

    @contextmanager
    def _wiping_after_failure(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            with suppress(ToolError):  # The first error matters more.
                self._wipe()
            raise

    def _wipe(self) -> None:
        script = Script(self._job.registers)
        script.wipe()
        script.wait_until_clear()
        self._ask_same_core(script)

    def _identify(self) -> tuple[JobKind[Any, Any], dict[str, int]]:
        """The board's kind, and its first registers. It only reads, as the core may not be ours."""
        script = Script(self._job.registers)
        for name in ("id", "version", "capabilities", "max_cycles"):
            script.read(name)
        kinds = {kind.registers.identity: kind for kind in KINDS.values()}
        if (values := self._ask(script)) is None or not (kind := kinds.get(values["id"])):
            raise ToolError(f"{self._device} is not an xgcd board: its ID register is wrong")
        major = GCD_REGISTERS["version"].split(values["version"])["major"]
        if major != kind.registers.major:
            raise ToolError(
                f"the core on {self._device} has version {major} of the registers, "
                f"and this xgcd version {kind.registers.major}: build its bitstream again"
            )
        return kind, values

    def _read(self, name: str, bits: int = 0) -> int:
        script = Script(self._job.registers)
        script.read(name, bits)
        if (values := self._ask(script)) is None:
            raise ToolError(f"the core on {self._device} refused a read of {name.upper()}")
        return values[name]

    def _ask_same_core(self, script: Script) -> dict[str, int]:
        """What ``script`` reads, unless that shows another core than the one that was opened."""
        values = self._ask(script)
        if values is None or any(values.get(n, word) != word for n, word in self._identity.items()):
            raise ToolError(f"the core on {self._device} has changed since the port was opened")
        return values

    def _ask(self, script: Script) -> dict[str, int] | None:
        with self._link_turn:
            if self._link is None:
                raise ToolError(f"{self._device} is closed: open it again")
            return self._link.run(script)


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
        InputError: ``device`` cannot be opened, or the board contradicts ``job`` or ``design``.
        ToolError: No xgcd board answers there.
    """
    with closing(SerialPort(device, baud)) as port:
        board = BoardSession(job, port, notify)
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
