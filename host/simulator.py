"""An integer core's ports in a simulator, with none of the host's arithmetic."""

from functools import partial

from ..model.jobs import GCD
from .sim.session import open_session

#: ``run`` takes a ``Request``, and gives a ``Result`` and its cycles.
open_simulator = partial(open_session, GCD)
