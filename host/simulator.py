"""Running requests through a core's RTL, in Verilator or in Amaranth's own simulator."""

import os
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from ..model import Design, Request, Result, Status
from .backend import Backend
from .tools import ToolError, find_tool

BACKENDS = ("auto", "verilator", "amaranth")


@dataclass(frozen=True)
class Run:
    """A core's answer, and how long it took.

    ``cycles`` counts the rising edges after the one that accepts the request, up to and including
    the first at which ``result_valid`` is high.
    """

    result: Result
    cycles: int


class Simulator:
    """A core that has been reset, and takes one request after another. See ``open_simulator``.

    Attributes:
        design: What the core is.
        backend: ``"verilator"`` or ``"amaranth"``.
    """

    def __init__(self, design: Design, backend: str, core: Backend) -> None:
        self.design = design
        self.backend = backend
        self._core = core
        self._turn = threading.Lock()
        self._unusable: str | None = None

    def run(self, request: Request) -> Run:
        """Send ``request`` to the core, and wait for its result.

        Raises:
            ValueError: The request does not fit the core's ports. The simulator stays usable.
            ToolError: The core did not answer in time, or the simulator has stopped.
        """
        fields = self._fields(request)
        with self._turn:
            if self._unusable:
                raise ToolError(f"the simulator {self._unusable}: open a new one")
            # After an interrupt, the next request would otherwise get this one's answer.
            self._unusable = "was left in the middle of a request"
            answer, cycles = self._core.exchange(fields)
            self._unusable = None
        result = Result(
            status=Status(answer["status"]),
            gcd=answer.get("gcd"),
            x=answer["x"],
            y=answer.get("y"),
            iterations=answer["iterations"],
        )
        return Run(result, cycles)

    def _fields(self, request: Request) -> dict[str, int]:
        if request.constant_time and not self.design.has_bound:
            raise ValueError("constant time needs odd factor 4 or 8, and this core's is 2")
        fields = {}
        for name, width in self._core.request_widths.items():
            value = getattr(request, name)
            if not isinstance(value, int):
                raise TypeError(f"{name} must be an int, not {value!r}")
            if value < 0:
                raise ValueError(f"{name} is negative, and the core's port is unsigned")
            if value >> width:
                raise ValueError(
                    f"{name} has {value.bit_length()} bits, and the core's port has {width}"
                )
            fields[name] = int(value)
        return fields


@contextmanager
def open_simulator(
    design: Design,
    *,
    trace: Path | None = None,
    backend: str = "auto",
    notify: Callable[[str], None] = lambda message: None,
) -> Iterator[Simulator]:
    """Simulate the core ``design`` for the length of a ``with`` block.

    Args:
        design: The core to generate.
        trace: A VCD file for the waveform. It appears only if the block ends without an error.
        backend: ``"verilator"``, ``"amaranth"``, or ``"auto"`` for Verilator where there is one.
        notify: Gets one line when a build starts, or when ``"auto"`` finds no Verilator.

    Raises:
        ValueError: The backend is unknown, or ``trace`` cannot be written.
        ToolError: The simulator cannot be built or started.
    """
    if backend not in BACKENDS:
        raise ValueError(f"backend must be one of {', '.join(BACKENDS)}, not {backend!r}")
    with ExitStack() as stack:
        waveform = None if trace is None else stack.enter_context(_staged(Path(trace)))
        if backend == "auto":
            backend = "verilator" if find_tool("verilator") else "amaranth"
            if backend == "amaranth":
                notify("Verilator was not found: using Amaranth's own, much slower simulator")

        # The imports wait until here so that a cached Verilator build starts without Amaranth.
        core: Backend
        if backend == "verilator":
            from .netlist import netlist
            from .sim_verilator import open_verilator

            core = stack.enter_context(open_verilator(netlist(design), waveform, notify))
        else:
            from ..rtl import make_engine
            from .sim_amaranth import open_amaranth

            core = stack.enter_context(open_amaranth(make_engine(design), waveform))

        simulator = Simulator(design, backend, core)
        try:
            yield simulator
        finally:
            simulator._unusable = "is closed"


@contextmanager
def _staged(trace: Path) -> Iterator[Path]:
    """A file to write, which replaces ``trace`` if the block succeeds."""
    target = Path(os.path.realpath(trace))
    try:
        if target.exists() and not target.is_file():
            raise ValueError(f"cannot write the waveform to {trace}: it is not a regular file")
        scratch = tempfile.TemporaryDirectory(prefix=".xgcd-", dir=target.parent)
    except OSError as error:
        raise ValueError(f"cannot write the waveform to {trace}: {error.strerror}") from None
    with scratch as folder:
        partial = Path(folder, "trace.vcd")
        yield partial
        partial.replace(target)
