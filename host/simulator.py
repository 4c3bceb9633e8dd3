"""Running requests through a GCD core's RTL, in Verilator or in Amaranth's own simulator."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ..model import Design, Request, Result
from ..model.design import NO_BOUND
from .cores.gcd_limits import check_integer_design
from .sim.session import BACKENDS, Session, open_session

__all__ = ["BACKENDS", "Run", "Simulator", "open_simulator"]


@dataclass(frozen=True)
class Run:
    """A core's answer, and how long it took.

    ``cycles`` counts the rising edges after the one that accepts the request, up to and including
    the first at which ``result_valid`` is high.
    """

    result: Result
    cycles: int


class Simulator(Session):
    """A GCD core that has been reset, and takes one request after another.

    See ``open_simulator``.
    """

    def run(self, request: Request) -> Run:
        """Send ``request`` to the core, and wait for its result.

        Raises:
            ValueError: The request does not fit the core's ports. The simulator stays usable.
            ToolError: The core did not answer in time, or the simulator has stopped.
        """
        fields = self._fields(request)
        with self._turn() as core:
            answer, cycles = core.exchange(fields)
        return Run(Result.from_ports(answer), cycles)

    def _fields(self, request: Request) -> dict[str, int]:
        if request.constant_time and not self.design.has_bound:
            raise ValueError(NO_BOUND)
        for name in ("scale", "iterations", "montgomery"):
            asked = getattr(request, name) != getattr(Request, name)
            if asked and name not in self._core.request_widths:
                raise ValueError(f"the request sets {name}, and the core has no such port")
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
    trace: str | os.PathLike[str] | None = None,
    backend: str = "auto",
    notify: Callable[[str], None] = lambda message: None,
) -> Iterator[Simulator]:
    """Simulate the core ``design`` for the length of a ``with`` block.

    Args:
        design: The core to generate.
        trace: A VCD file for the waveform. It appears when the block ends, unless by an interrupt.
        backend: ``"verilator"``, ``"amaranth"``, or ``"auto"`` for Verilator where there is one.
        notify: Gets one line when a build starts, or when ``"auto"`` takes Amaranth.

    Raises:
        ValueError: The design is not a GCD engine's, the backend is unknown, or ``trace`` cannot
            be written.
        ToolError: The simulator cannot be built or started.
    """
    check_integer_design(design)
    with open_session(Simulator, design, trace=trace, backend=backend, notify=notify) as simulator:
        yield simulator
