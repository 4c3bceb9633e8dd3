"""The proofs of a ``limb`` core, and how they join."""

from ...model import Design
from .. import promises
from ..lib.proof import Proof, solved
from ..ports import secrecy
from . import facts
from .flags import flags
from .handshake import handshake
from .jobs import RAMS, row_paths
from .twins import cleared_ram, constant_time

# The widths at which a solver can search a whole job, and can compare two cores' RAMs.
_SHORT_JOB, _SMALL_RAM = 40, 72


def proofs(design: Design) -> list[Proof]:
    """Those of ``design``."""
    whole_job = design.width <= _SHORT_JOB
    timed = [facts.TIMETABLE, promises.HANDSHAKE, promises.LATENCY, promises.ITERATIONS]
    units = [*row_paths(design), *RAMS]
    found = [
        solved(handshake, design, whole_job=whole_job, gives=timed),
        solved(constant_time, design, whole_job=whole_job, gives=[promises.CONSTANT_TIME]),
        solved(
            flags, design, whole_job=whole_job, assumes=[facts.TIMETABLE], gives=[promises.FLAGS]
        ),
        solved(secrecy.unaccepted, design, units=units, gives=[promises.UNACCEPTED]),
    ]
    if design.width <= _SMALL_RAM:
        found.append(solved(cleared_ram, design, gives=[promises.RAM_CLEARED, facts.NO_TRACE]))
    return found
