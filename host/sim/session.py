"""A simulated core's life, whatever its jobs are: starting a backend, taking turns, and closing."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TypeVar

from ...model import Design
from ..errors import InputError, ToolError
from ..tools.files import whole_file
from ..tools.verilator import NoVerilatorError, find_verilator
from .backend import Backend, Waveform

BACKENDS = ("auto", "verilator", "amaranth")


class Session:
    """A core that has been reset, and takes one request after another.

    Attributes:
        design: What the core is.
        backend: ``"verilator"`` or ``"amaranth"``.
    """

    def __init__(self, design: Design, backend: str, core: Backend) -> None:
        self.design = design
        self.backend = backend
        self._core = core
        self._lock = threading.Lock()
        self._unusable: str | None = None

    @contextmanager
    def _turn(self) -> Iterator[Backend]:
        """The backend, for one exchange. If that is cut short, there are no more."""
        with self._lock:
            if self._unusable:
                raise ToolError(f"the simulator {self._unusable}: open a new one")
            # After an interrupt, the next request would otherwise get this one's answer.
            self._unusable = "was left in the middle of a request"
            yield self._core
            self._unusable = None


Kind = TypeVar("Kind", bound=Session)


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
    kind: type[Kind],
    design: Design,
    *,
    trace: str | os.PathLike[str] | None,
    backend: str,
    notify: Callable[[str], None],
) -> Iterator[Kind]:
    """A session of this ``kind``. The rest is as in :func:`.simulator.open_simulator`."""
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

        session = kind(design, backend, core)
        try:
            yield session
        except Exception:
            # A job that went wrong is the one whose waveform is wanted most.
            with suppress(ToolError, InputError):
                stack.close()
            raise
        finally:
            session._unusable = "is closed"
