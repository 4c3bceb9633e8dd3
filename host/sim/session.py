"""A simulated core's life, whatever its jobs are: starting a backend, taking turns, and closing."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import Any, Generic

from ...model import Design
from ...model.engines import ENGINES, engines_for
from ...model.jobs.kind import JobKind, RequestT, ResultT
from ...model.options import listed
from ..errors import InputError, ToolError
from ..tools.files import whole_file
from ..tools.verilator import NoVerilatorError, find_verilator
from .backend import Backend, Progress, Waveform

BACKENDS = ("auto", "verilator", "amaranth")


@dataclass(frozen=True)
class TimedResult(Generic[ResultT]):
    """A core's answer, and how long it took.

    ``cycles`` counts the rising edges after the one that accepts the request's last transfer, up to
    and including the first at which ``result_valid`` is high.
    """

    result: ResultT
    cycles: int


class Simulator(Generic[RequestT, ResultT]):
    """A core that has been reset, and takes one request after another.

    Attributes:
        design: What the core is.
        backend: ``"verilator"`` or ``"amaranth"``.
        max_cycles: The most that the core takes to answer, or to make progress.
    """

    def __init__(
        self, job: JobKind[RequestT, ResultT], design: Design, backend: str, core: Backend
    ) -> None:
        self.design, self.backend, self.max_cycles = design, backend, core.max_cycles
        self._job, self._core = job, core
        self._turn = threading.Lock()
        self._unusable: str | None = None

    def run(self, request: RequestT, progress: Progress | None = None) -> TimedResult[ResultT]:
        """Send ``request`` to the core, and wait for its result.

        ``progress`` gets the core's count of squarings now and then, or else the cycles so far. An
        exception from it, like an interrupt, ends the job and the simulator.

        Raises:
            ValueError: The request does not fit the core's ports. The simulator stays usable.
            ToolError: The core did not answer in time, its transfers were not those of one result,
                or the simulator has stopped.
        """
        requests = self._job.to_transfers(self.design, request, self._core.request_widths)
        with self._turn:
            if self._unusable:
                raise ToolError(f"the simulator {self._unusable}: open a new one")
            # After an interrupt, the next request would otherwise get this one's answer.
            self._unusable = "was left in the middle of a request"
            results, cycles = self._core.exchange_many(requests, len(requests), progress)
            try:
                run = TimedResult(self._job.from_transfers(results), cycles)
            except ValueError as error:
                raise ToolError(str(error)) from None
            self._unusable = None
        return run


def check_job(job: JobKind[Any, Any], engine: str) -> None:
    """Raises :class:`InputError` unless ``engine`` does this kind of job."""
    if (own := ENGINES[engine].job) is not job:
        raise InputError(
            f"{job.activity} needs the {listed(engines_for(job))} engine, not {engine}: "
            f"for its jobs, use {own.usage}"
        )


def choose_backend(backend: str, notify: Callable[[str], None]) -> str:
    """What one of ``BACKENDS`` means here. If ``"auto"`` means Amaranth, ``notify`` is told why."""
    if backend not in BACKENDS:
        raise ValueError(f"backend must be one of {', '.join(BACKENDS)}, not {backend!r}")
    if backend != "auto":
        return backend
    try:
        find_verilator()
    except NoVerilatorError as error:
        notify(f"{error.reason}: using Amaranth's own, much slower simulator")
        return "amaranth"
    return "verilator"


@contextmanager
def open_session(
    job: JobKind[RequestT, ResultT],
    design: Design,
    *,
    trace: str | os.PathLike[str] | None = None,
    backend: str = "auto",
    notify: Callable[[str], None] = lambda message: None,
) -> Iterator[Simulator[RequestT, ResultT]]:
    """Simulate the core ``design`` for the length of a ``with`` block.

    Args:
        job: The kind of job to run.
        design: The core to generate.
        trace: A VCD file for the waveform. It appears when the block ends, unless by an interrupt.
        backend: ``"verilator"``, ``"amaranth"``, or ``"auto"`` for Verilator where there is one.
        notify: Gets one line when a build starts, or when ``"auto"`` takes Amaranth.

    Raises:
        ValueError: The design does another kind of job, the backend is unknown, or ``trace``
            cannot be written.
        ToolError: The simulator cannot be built or started.
    """
    check_job(job, design.engine)
    with ExitStack() as stack:
        waveform = None
        if trace is not None:
            waveform = Waveform(stack.enter_context(whole_file(trace)), os.fspath(trace))
        backend = choose_backend(backend, notify)

        # The imports wait until here so that a cached Verilator build starts without Amaranth.
        core: Backend
        if backend == "verilator":
            from .netlist import netlist
            from .verilator_backend import open_verilator

            core = stack.enter_context(open_verilator(netlist(design), waveform, notify))
        else:
            from ...rtl import make_engine
            from .amaranth_backend import open_amaranth

            core = stack.enter_context(open_amaranth(make_engine(design), waveform))

        session = Simulator(job, design, backend, core)
        try:
            yield session
        except Exception:
            # A job that went wrong is the one whose waveform is wanted most.
            with suppress(ToolError, InputError):
                stack.close()
            raise
        finally:
            session._unusable = "is closed"
