"""The proofs of a ``limb`` core, and how they join."""

from ...model import Design
from .. import promises
from ..bounds import claims
from ..lib.proof import Proof, calculated, solved
from ..ports import secrecy
from . import facts
from .carries import carries
from .erasure import erasure
from .factors import factors, multiples
from .finder import finder
from .flags import flags
from .handshake import handshake
from .inferences import inferences
from .jobs import RAMS, row_paths
from .operands import operands
from .reciprocal import reciprocal
from .sequencing import timetable
from .storage import storage
from .totals import totals
from .twins import constant_time
from .unloading import unloading
from .words import rams

# The width up to which a solver can search a whole job from a reset.
_SHORT_JOB = 40
_TIMED = (facts.PASSES, facts.TIMETABLE)


def proofs(design: Design) -> list[Proof]:
    """Those of ``design``."""
    return [*_of_control(design), *_of_numbers(design), *_bounds(), *inferences(design)]


def _of_control(design: Design) -> list[Proof]:
    whole_job, passes = design.width <= _SHORT_JOB, [facts.PASSES]
    answered = [facts.TIMETABLE, promises.HANDSHAKE, promises.ITERATIONS, facts.LENGTH]
    units = [*row_paths(design), *RAMS]
    return [
        solved(timetable, design, gives=passes),
        solved(handshake, design, assumes=passes, gives=answered),
        solved(flags, design, whole_job=whole_job, assumes=_TIMED, gives=[promises.FLAGS]),
        solved(constant_time, design, whole_job=whole_job, gives=[promises.CONSTANT_TIME]),
        solved(secrecy.unaccepted, design, units=units, gives=[promises.UNACCEPTED]),
    ]


def _of_numbers(design: Design) -> list[Proof]:
    stored = [*_TIMED, facts.PLAIN_RAMS]
    return [
        solved(unloading, design, assumes=stored, gives=[facts.UNLOADING, promises.ZEROS]),
        solved(
            storage, design, assumes=[*stored, facts.ERASED, facts.QUIET], gives=[facts.STORAGE]
        ),
        solved(carries, design, assumes=[*_TIMED, facts.IDLE], gives=[facts.CARRIES, facts.QUIET]),
        solved(finder, design, assumes=[*_TIMED, facts.LOWEST], gives=[facts.FINDER]),
        solved(factors, design, assumes=_TIMED, gives=[facts.FACTORS]),
        solved(multiples, design, assumes=_TIMED, gives=[facts.MULTIPLES]),
        solved(operands, design, assumes=_TIMED, gives=[facts.OPERANDS, facts.LOWEST]),
        solved(erasure, design, assumes=stored, gives=[facts.ERASED, promises.RAM_CLEARED]),
        calculated(totals, design, gives=[facts.TOTALS]),
        calculated(reciprocal, design, gives=[facts.RECIPROCAL]),
        calculated(rams, design, gives=[facts.PLAIN_RAMS]),
    ]


def _bounds() -> list[Proof]:
    return [
        calculated(claims.limb_budget, shared_as="bounds-limb-budget", gives=[facts.BUDGET]),
        calculated(
            claims.limb_coefficients, shared_as="bounds-limb-coefficients", gives=[facts.RANGES]
        ),
    ]
