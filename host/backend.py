"""What the simulator asks of a backend: to carry one request's fields through a core."""

from collections.abc import Mapping
from typing import Protocol

from .tools import ToolError


class Backend(Protocol):
    """A running core. Fields are named as on its ports, less ``request_`` or ``result_``."""

    @property
    def request_widths(self) -> Mapping[str, int]:
        """The width in bits of each field of a request."""

    def exchange(self, request: Mapping[str, int]) -> tuple[dict[str, int], int]:
        """The result's fields, and the cycles that they took."""


def no_answer(max_cycles: int) -> ToolError:
    """The error for a core that overstays its own bound, in taking a request or answering it."""
    return ToolError(f"the core did not answer within its bound of {max_cycles} cycles")
