"""The check of the operands finds every request that breaks a rule, and no other."""

from ...model import Design
from ...rtl.pm.operand_check import OperandCheck
from ..lib.diagrams import Bit, Diagrams, Word
from ..lib.errors import require
from ..lib.symbolic import holding, last_cycle
from .gates import around_the_steps


def operand_check(design: Design) -> str:
    """``bad`` is right once the job's registers have held still for ``OperandCheck.LATENCY``."""
    circuit, diagrams = around_the_steps(design), Diagrams()
    # The width lies below the operands, so that a diagram only has to recall their highest bit.
    asked = diagrams.variables([0] * design.width.bit_length())
    a, b = (diagrams.variables(range(1, design.width + 1)) for _ in "ab")
    given = holding(
        circuit, {"engine.job_a": a, "engine.job_b": b, "engine.job_operand_bits": asked}
    )
    cycle = last_cycle(circuit, diagrams, [given] * (1 + OperandCheck.LATENCY))

    has_odd = b[0] if design.inverse_only else diagrams.any([a[0], b[0]])
    too_wide = _exceeds(diagrams, _bit_length(diagrams, a, b), asked)
    too_wide = diagrams.all([diagrams.any(asked), too_wide])
    too_many_bits = _exceeds(diagrams, asked, _constant(design.width, len(asked)))
    require(diagrams.all([has_odd, too_wide]) != 0, "found that no operand can be too wide")
    wanted = diagrams.any([diagrams.negated(has_odd), too_many_bits, too_wide])
    require(cycle["engine.check.bad"] == [wanted], "found a request for which bad is wrong")
    return "the check is right for every request"


def _bit_length(diagrams: Diagrams, a: Word, b: Word) -> Word:
    """That of the larger number."""
    length = _constant(0, len(a).bit_length())
    for count, bits in enumerate(zip(a, b, strict=True), 1):
        is_set, pairs = diagrams.any(bits), zip(_constant(count, len(length)), length, strict=True)
        length = [diagrams.choose(is_set, new, old) for new, old in pairs]
    return length


def _exceeds(diagrams: Diagrams, first: Word, second: Word) -> Bit:
    return diagrams.subtract([*second, 0], [*first, 0])[-1]


def _constant(number: int, width: int) -> Word:
    return [number >> place & 1 for place in range(width)]
