"""Running requests through a ``vdf`` core's RTL, field for field as on its ports."""

import operator
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ..model import Design, Status
from ..model.vdf import VdfRequest, VdfResult
from ..model.vdf.core import check_request
from .cores.vdf_limits import check_vdf_design
from .sim.backend import Progress
from .sim.session import Session, open_session


@dataclass(frozen=True)
class VdfRun:
    """A core's answer, and its ``cycles`` as :class:`.simulator.Run` counts them."""

    result: VdfResult
    cycles: int


class VdfSimulator(Session):
    """A ``vdf`` core that has been reset, and takes one request after another.

    See ``open_vdf_simulator``.
    """

    def run(self, request: VdfRequest, progress: Progress | None = None) -> VdfRun:
        """Send ``request`` to the core, and wait for its result.

        ``progress`` gets the core's count of squarings now and then. An exception from it, like an
        interrupt, ends the job and the simulator.

        Raises:
            ValueError: The request does not fit the core's ports. The simulator stays usable.
            ToolError: A squaring took longer than the core's bound, or the simulator has stopped.
        """
        fields = {name: operator.index(value) for name, value in vars(request).items()}
        check_request(self.design, request)
        with self._turn() as core:
            answer, cycles = core.exchange(fields, progress)
        return VdfRun(VdfResult(status=Status(answer.pop("status")), **answer), cycles)


@contextmanager
def open_vdf_simulator(
    design: Design,
    *,
    trace: str | os.PathLike[str] | None = None,
    backend: str = "auto",
    notify: Callable[[str], None] = lambda message: None,
) -> Iterator[VdfSimulator]:
    """What :func:`.simulator.open_simulator` does for a GCD engine, for a ``vdf`` design."""
    check_vdf_design(design)
    with open_session(VdfSimulator, design, trace=trace, backend=backend, notify=notify) as session:
        yield session
