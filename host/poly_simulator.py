"""A polynomial inverter's ports in a simulator, with none of the host's arithmetic."""

from functools import partial

from ..model.jobs import POLY
from .sim.session import open_session

#: ``run`` takes p residues, constant term first, and gives a ``PolyResult`` and its cycles.
open_poly_simulator = partial(open_session, POLY)
