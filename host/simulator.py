"""An integer core's ports in a simulator, with none of the host's arithmetic."""

from contextlib import AbstractContextManager
from typing import Any

from ..model import Design, Request, Result
from ..model.jobs import GCD
from .sim.session import Simulator, open_session


def open_simulator(
    design: Design, **options: Any
) -> AbstractContextManager[Simulator[Request, Result]]:
    """Run each ``Request`` as it is. The ``options`` and errors are ``open_session``'s."""
    return open_session(GCD, design, **options)
