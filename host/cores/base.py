"""What ``Core``, ``VdfCore`` and ``PolyCore`` share: starting and closing."""

import os
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from types import TracebackType
from typing import Generic, Self

from ...model import Design
from ..sim.session import Kind


def to_stderr(message: str) -> None:
    """Where a core's notices go by default."""
    print(message, file=sys.stderr)


class BaseCore:
    """Holds what a subclass opens in ``_resources``, until it is closed."""

    def __init__(self) -> None:
        self._resources = ExitStack()

    def close(self) -> None:
        """Stop the simulator and finish the trace, or wipe the board and release its port."""
        self._resources.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self._resources.__exit__(kind, error, traceback)


class SimulatedCore(BaseCore, Generic[Kind]):
    """A design in a simulator. A subclass adds the jobs, and ``_open`` to start its session."""

    _open: Callable[..., AbstractContextManager[Kind]]

    def __init__(
        self,
        design: Design,
        *,
        simulator: str = "auto",
        trace: str | os.PathLike[str] | None = None,
        notify: Callable[[str], None] = to_stderr,
    ) -> None:
        super().__init__()
        self._simulator = self._resources.enter_context(
            self._open(design, trace=trace, backend=simulator, notify=notify)
        )

    @property
    def design(self) -> Design:
        """What the core is."""
        return self._simulator.design

    @property
    def simulator(self) -> str:
        """What runs the jobs: ``"verilator"`` or ``"amaranth"``."""
        return self._simulator.backend
