"""A polynomial inverter's ports in a simulator, with none of the host's arithmetic."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import Any

from ..model import Design
from ..model.jobs import POLY
from ..model.poly.core import PolyResult
from .sim.session import Simulator, open_session


def open_poly_simulator(
    design: Design, **options: Any
) -> AbstractContextManager[Simulator[Iterable[int], PolyResult]]:
    """Run p residues, constant term first. The ``options`` and errors are ``open_session``'s."""
    return open_session(POLY, design, **options)
