"""The handshakes and the flag for bad operands, from the control alone."""

from amaranth.hdl import Cat

from ...model import Design, Status
from ...rtl.pm.operand_check import OperandCheck
from ..lib.harness import Harness
from ..ports.results import claim_handshake
from .sequencing import assume_operand_check, control_alone


def handshake(design: Design) -> Harness:
    """After the first reset, whatever the inputs do, further resets included:

    - The core is ready exactly when it has no job, and offers a result only for a job.
    - A result stays offered until it is taken, with the same count and the same choice of row.
    - With a bound on the iterations, it is offered within ``max_cycles``, ready or not.
    """
    h, core, jobs = control_alone(design, induction=2)
    kept = Cat(core["result_iterations"], core.matching(r"engine\.(converged|take_[ab])"))
    h.cover("result_taken_late", claim_handshake(h, core, jobs, kept))
    return h


def flags(design: Design) -> Harness:
    """The status is ``BAD_OPERANDS`` exactly when the request breaks a rule.

    This assumes what ``operand_check`` proves.
    """
    h, core, jobs = control_alone(design, induction=OperandCheck.LATENCY + 1)
    is_bad = assume_operand_check(h, core, jobs)
    with h.m.If(jobs.started & core["result_valid"]):
        h.claim("flags_bad_operands", (core["result_status"] == Status.BAD_OPERANDS) == is_bad)
        h.cover("refused", is_bad)
        h.cover("taken", ~is_bad)
    return h
