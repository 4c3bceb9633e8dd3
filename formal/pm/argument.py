"""The proofs of a ``pm`` core, and how they join."""

from ...model import Design
from ...rtl.pm.step import needs_triple
from .. import promises
from ..bounds import claims
from ..lib.proof import Proof, calculated, inferred, solved
from ..ports import argument as ports
from . import facts
from .comparisons import comparisons
from .control import control
from .count import count
from .datapath import datapath, registers
from .handshakes import flags, handshake
from .operand_check import operand_check
from .passes import passes
from .rules import rules
from .schedule import schedule
from .sequencing import wide_parts
from .triples import triples
from .wiring import wiring

_LOOP = (
    "By induction over the iterations. The load writes the loop's first rows, which keep both"
    " equations. If the registers hold the loop's rows, the control takes the loop's branch and k:"
    " delta is the loop's until a value is zero, and zero is even. The bounds make each numerator"
    " divisible and small enough, so the loop's next row is written. A sum of rows keeps the"
    " equations, as does adding k*(0, -B, A) and dividing. Beside a zero the other value is odd, so"
    " only the zero's row is divided."
)
_LAST_ROW = (
    "The words have room for the values, so a test finds zero only if the loop's value is. One that"
    " was zero after the reported iterations stays so, and the other row, which alone is taken, is"
    " not written again. Without 'converged' no row is taken, and the job has reported its whole"
    " budget, after which any bound has a value zero. So the count is that budget, or in variable"
    " time the first with a zero value."
)
_RESULT = (
    "The value and x fit their registers, so their top bits are their signs. Negating the row and"
    " adding (B, -A) keep value = x*A + y*B, and make the value gcd. If |x| < B, one addition"
    " brings a negative x into [0, B). With odd factor 2, x goes below 0 and then first reaches 0"
    " or more, in steps of B, which takes at most coefficient_excess + 2 passes. Then"
    " y = (gcd - x*A)/B lies in [-A, 1], so its low bits give it. If B is 0, (A, 1, 1) is left as"
    " it is. A row of zeros ends as zeros, and an inverse-only core zeroes x unless gcd is 1."
)
_HOLDING = (
    "The numbers hold still, and so does what the test for 1 reads: the GCD, or the row that is"
    " taken. So does the request, and with all those the status."
)


def proofs(design: Design) -> list[Proof]:
    """Those of ``design``."""
    return [
        *ports.secrets(design, wide_parts(design)),
        *_of_the_loop(design),
        *_of_the_sequence(design),
        *_of_the_result(design),
        *_of_the_bounds(design),
    ]


def _of_the_loop(design: Design) -> list[Proof]:
    tripled = [facts.TRIPLES] * needs_triple(design)
    job = [facts.REGISTERS, facts.SCHEDULE, *tripled]
    bounds = [facts.RULES, facts.VALUES, facts.COEFFICIENTS, facts.DELTA]
    return [
        solved(datapath, design, gives=[facts.DATAPATH]),
        solved(control, design, assumes_earlier=[facts.LOOP], gives=[facts.CONTROL]),
        solved(registers, design, gives=[facts.REGISTERS]),
        *([calculated(triples, design, gives=tripled)] if tripled else []),
        inferred(
            "iterations",
            _LOOP,
            assumes=[*bounds, *job, facts.CONTROL, facts.DATAPATH],
            gives=[facts.LOOP],
        ),
    ]


def _of_the_sequence(design: Design) -> list[Proof]:
    checked = [facts.OPERAND_CHECK, facts.REGISTERS]
    return [
        calculated(operand_check, design, gives=[facts.OPERAND_CHECK]),
        calculated(comparisons, design, gives=[facts.COMPARISONS]),
        solved(count, design, gives=[facts.COUNT]),
        solved(handshake, design, gives=[facts.STREAMS, *[promises.LATENCY] * design.has_bound]),
        solved(
            schedule,
            design,
            assumes=[*checked, facts.COMPARISONS, facts.COUNT],
            gives=[facts.SCHEDULE, facts.STOP, facts.STATUS],
        ),
        solved(flags, design, assumes=[*checked, facts.SCHEDULE], gives=[promises.FLAGS]),
    ]


def _of_the_result(design: Design) -> list[Proof]:
    budget = [facts.BUDGET] * design.has_bound
    stop = [facts.REGISTERS, facts.SCHEDULE, facts.STOP, facts.COUNT, facts.WIRING]
    finish = [facts.LAST_ROW, facts.PASSES, facts.COMPARISONS, facts.STATUS, facts.WIRING]
    return [
        calculated(wiring, design, gives=[facts.WIRING]),
        calculated(
            passes,
            design,
            assumes=[facts.REGISTERS, facts.SCHEDULE, facts.WIRING],
            gives=[facts.PASSES],
        ),
        inferred(
            "last-row",
            _LAST_ROW,
            assumes=[facts.LOOP, facts.VALUES, *budget, *stop],
            gives=[facts.LAST_ROW, promises.ITERATIONS],
        ),
        inferred(
            "result",
            _RESULT,
            assumes=[*finish, facts.LOOP, facts.REDUCTION, facts.SCHEDULE, promises.FLAGS],
            gives=[
                promises.result(design),
                promises.ZEROS,
                *[promises.LATENCY] * (not design.has_bound),
            ],
        ),
        inferred(
            "holding",
            _HOLDING,
            assumes=[*finish, facts.STREAMS, promises.FLAGS],
            gives=[promises.HANDSHAKE],
        ),
    ]


def _of_the_bounds(design: Design) -> list[Proof]:
    even, odd = design.even, design.odd
    sizes = {
        claims.values: facts.VALUES,
        claims.coefficients: facts.COEFFICIENTS,
        claims.delta: facts.DELTA,
        claims.reduction: facts.REDUCTION,
    }
    found = [calculated(rules, even, odd, shared_as=f"rules-{even}-{odd}", gives=[facts.RULES])]
    for check, fact in sizes.items():
        name = f"bounds-{check.__name__}"
        found.append(calculated(check, shared_as=name, assumes=[facts.RULES], gives=[fact]))
    if design.has_bound:
        name = f"bounds-iterations-{even}-{odd}"
        found.append(calculated(claims.iterations, even, odd, shared_as=name, gives=[facts.BUDGET]))
    return found
