"""What the simulator asks of a backend: to carry one job's transfers through a core."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import ToolError

#: Is told, now and then, how far a job has come.
Progress = Callable[[int], None]


@dataclass(frozen=True)
class Waveform:
    """A VCD file, which is written as ``draft``, and which messages call ``name``.

    A backend that cannot write it raises ``InputError``, then and again as it closes.
    """

    draft: Path
    name: str


class Backend(ABC):
    """A running core. Fields are named as on its ports, less ``request_`` or ``result_``.

    Attributes:
        request_widths: The width in bits of each field of a request.
        max_cycles: The core's own bound, which ``exchange_many`` holds it to.
    """

    request_widths: Mapping[str, int]
    max_cycles: int

    @abstractmethod
    def exchange_many(
        self, requests: Sequence[Mapping[str, int]], results: int, progress: Progress | None = None
    ) -> tuple[list[dict[str, int]], int]:
        """Make one or more request transfers, and then take one or more ``results``.

        Returns the fields of each, and the cycles from the last request to the first result. The
        core has its ``max_cycles`` for each transfer. On the way, ``progress`` gets some values of
        the core's ``progress`` port, each change of which gives it another ``max_cycles``. Without
        that port, it gets the cycles that a result has been waited for.
        """

    def exchange(
        self, request: Mapping[str, int], progress: Progress | None = None
    ) -> tuple[dict[str, int], int]:
        """The same for a job of one transfer each way."""
        (result,), cycles = self.exchange_many([request], 1, progress)
        return result, cycles


def no_answer(max_cycles: int) -> ToolError:
    """The error for a core that overstays its own bound, in taking a request or answering it."""
    return ToolError(f"the core did not answer within its bound of {max_cycles} cycles")
