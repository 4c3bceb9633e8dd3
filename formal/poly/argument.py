"""The proofs of a polynomial inverter, which are about its secrets."""

from amaranth.hdl import Const, Value

from ...model import Design
from ...model.poly import Ring
from ...model.poly.schedule import Schedule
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
        limit = Schedule.of(design).word_count + 10
        found += [solved(secrecy.cleared_ram, design, cycles=limit, gives=[promises.RAM_CLEARED])]
    return found


def _reads_in_range(design: Design, core: Copy) -> Value:
    words = Schedule.of(design).word_count
    return core["engine.rows.sweep.address"] < words if design.has_ram else Const(1)
