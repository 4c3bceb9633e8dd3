"""A squarer's ports in a simulator, with none of the host's arithmetic."""

from functools import partial

from ..model.jobs import VDF
from .sim.session import open_session

#: ``run`` takes a ``VdfRequest``, and gives a ``VdfResult`` and its cycles.
open_vdf_simulator = partial(open_session, VDF)
