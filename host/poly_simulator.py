"""Running jobs through a ``poly`` core's RTL, residue for residue as on its ports."""

import operator
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ..model import Design, Status
from ..model.poly import Ring
from ..model.poly.core import PolyResult, check_request
from .cores.poly_limits import check_poly_design
from .errors import ToolError
from .sim.backend import Backend, Progress
from .sim.session import Session, open_session


@dataclass(frozen=True)
class PolyRun:
    """A core's answer, and its ``cycles`` from the last request transfer to the first result."""

    result: PolyResult
    cycles: int


class PolySimulator(Session):
    """A ``poly`` core that has been reset, and takes one job after another.

    See ``open_poly_simulator``.

    Attributes:
        ring: That of the design.
    """

    def __init__(self, design: Design, backend: str, core: Backend) -> None:
        super().__init__(design, backend, core)
        self.ring = Ring.parse(design.ring)

    def run(self, residues: Iterable[int], progress: Progress | None = None) -> PolyRun:
        """Send p values to the core, and wait for its result.

        Both have the constant term first here, though the ports have it last. ``progress`` gets the
        cycles so far, now and then. An exception from it ends the job and the simulator.

        Raises:
            ValueError: The values do not fit the core's port. The simulator stays usable.
            ToolError: The core did not answer in time, its transfers were not those of one result,
                or the simulator has stopped.
        """
        values = [operator.index(value) for value in residues]
        check_request(self.ring, values)
        requests = [{"coefficient": value} for value in reversed(values)]
        with self._turn() as core:
            transfers, cycles = core.exchange_many(requests, len(values), progress)
            *others, final = transfers
            if not final["last"] or any(each["last"] for each in others):
                raise ToolError(f"the core did not mark transfer {len(values)} alone as its last")
            if any(each["status"] != final["status"] for each in others):
                raise ToolError("the core changed its status in the middle of a result")
        coefficients = tuple(each["coefficient"] for each in reversed(transfers))
        return PolyRun(PolyResult(Status(final["status"]), coefficients), cycles)


@contextmanager
def open_poly_simulator(
    design: Design,
    *,
    trace: str | os.PathLike[str] | None = None,
    backend: str = "auto",
    notify: Callable[[str], None] = lambda message: None,
) -> Iterator[PolySimulator]:
    """What :func:`.simulator.open_simulator` does for a GCD engine, for a ``poly`` design."""
    check_poly_design(design)
    with open_session(PolySimulator, design, trace=trace, backend=backend, notify=notify) as opened:
        yield opened
