"""The proofs of a polynomial inverter, which are about its secrets."""

from amaranth.hdl import Const, Value

from ...model import Design
from ...model.poly import Ring, schedule
from .. import promises
from ..lib.harness import Copy
from ..lib.proof import Proof, solved
from ..ports import secrecy
from .twins import constant_time

# The highest degrees at which a solver can search a whole job, and can compare two cores' RAMs.
_SHORT_JOB, _SMALL_RAM = 4, 8


def proofs(design: Design) -> list[Proof]:
    """Those of ``design``."""
    degree = Ring.parse(design.ring).degree
    is_tiny = degree <= _SHORT_JOB
    found = [solved(constant_time, design, whole_job=is_tiny, gives=[promises.CONSTANT_TIME])]
    if is_tiny:
        gives = [promises.UNACCEPTED]
        found += [solved(secrecy.unaccepted, design, reads_in_range=_reads_in_range, gives=gives)]
    if design.has_ram and degree <= _SMALL_RAM:
        limit = _words(design) + 10
        found += [solved(secrecy.cleared_ram, design, cycles=limit, gives=[promises.RAM_CLEARED])]
    return found


def _words(design: Design) -> int:
    return schedule.word_count(Ring.parse(design.ring), design.lanes)


def _reads_in_range(design: Design, core: Copy) -> Value:
    return core["engine.rows.sweep.address"] < _words(design) if design.has_ram else Const(1)
