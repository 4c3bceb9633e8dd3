"""A squarer's ports in a simulator, with none of the host's arithmetic."""

from contextlib import AbstractContextManager
from typing import Any

from ..model import Design
from ..model.jobs import VDF
from ..model.vdf import VdfRequest, VdfResult
from .sim.session import Simulator, open_session


def open_vdf_simulator(
    design: Design, **options: Any
) -> AbstractContextManager[Simulator[VdfRequest, VdfResult]]:
    """Run each ``VdfRequest`` as it is. The ``options`` and errors are ``open_session``'s."""
    return open_session(VDF, design, **options)
