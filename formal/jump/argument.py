"""The proofs of a ``jump`` core, and how they join."""

from ...model import Design
from .. import promises
from ..bounds import claims
from ..lib.proof import Proof, calculated, inferred, solved
from ..ports import argument as ports
from ..ports.results import handshake
from ..ports.twins import constant_time
from . import facts
from .binary import binary
from .chooser import chooser
from .control import datapath
from .count import count
from .flags import flags
from .loop import loop
from .reducer import reducer
from .request import unaccepted
from .verdict import verdict
from .zero_tests import zero_tests

_INDUCTION = (
    "By induction over the iterations. The first rows keep both equations. A row (p, q) adds up"
    " multiples of them, and k*b in d cancels -k*a in m. The table makes p*f + q*g divisible by"
    " 2^K, and k does so for the coefficient that moves by an odd operand, so by the equation for"
    " the other too. The bounds then make each result exact. A power of two changes no odd GCD."
    " eta rises above 0 only while g is halved, so |eta| < w until g is zero."
)
_RESULT = (
    "Once g is zero, |f| is the GCD. The moves keep s*f = d*a + m*b. Inverting the bits of v - 1"
    " gives -v, so the result is row f times the sign of f, with 0 <= x < b. Then y is"
    " (s*gcd - x*a)/b, whose magnitude is below 2^w since s <= b. If b is zero, g starts as zero,"
    " and the row stays (a, s, 0)."
)


def proofs(design: Design) -> list[Proof]:
    """Those of ``design``."""
    is_narrow = ports.is_narrow(design)
    # With a built-in modulus every job has the full width, which may be too long for a cover.
    whole_job = is_narrow or not design.modulus
    return [
        solved(
            flags,
            design,
            whole_job=whole_job,
            assumes=[facts.SCHEDULE, facts.REGISTERS],
            gives=[promises.FLAGS],
        ),
        solved(
            handshake,
            design,
            whole_job=whole_job,
            cut=datapath(design, keeps_result=True),
            gives=[promises.HANDSHAKE, promises.LATENCY],
        ),
        solved(
            constant_time,
            design,
            whole_job=is_narrow,
            cut=datapath(design),
            gives=[promises.CONSTANT_TIME],
        ),
        calculated(
            unaccepted,
            design,
            assumes=[facts.SCHEDULE, promises.WIPED],
            gives=[promises.UNACCEPTED],
        ),
        solved(count, design, whole_job=whole_job, gives=[facts.SCHEDULE]),
        *_of_the_loop(design),
        *_of_the_result(design),
    ]


def _of_the_loop(design: Design) -> list[Proof]:
    steps = design.steps
    return [
        calculated(
            claims.jump_coefficients,
            (steps,),
            shared_as=f"bounds-jump-coefficients-{steps}",
            gives=[facts.RANGES],
        ),
        calculated(
            claims.jump_table, (steps,), shared_as=f"bounds-jump-table-{steps}", gives=[facts.TABLE]
        ),
        calculated(
            claims.divsteps_budget, shared_as="bounds-divsteps-budget", gives=[facts.BUDGET]
        ),
        calculated(
            chooser,
            design,
            assumes=[facts.SCHEDULE],
            assumes_earlier=[facts.LOOP, facts.REGISTERS],
            gives=[facts.CHOICE],
        ),
        calculated(
            loop,
            design,
            assumes=[facts.SCHEDULE, facts.CHOICE],
            gives=[facts.REGISTERS, facts.ROWS],
        ),
        inferred(
            "iterations",
            _INDUCTION,
            assumes=[
                *(facts.TABLE, facts.BUDGET, facts.RANGES, facts.SCHEDULE),
                *(facts.REGISTERS, facts.CHOICE, facts.ROWS),
            ],
            gives=[facts.LOOP],
        ),
    ]


def _of_the_result(design: Design) -> list[Proof]:
    last_row = [facts.LOOP, facts.TESTS, facts.BINARY]
    kept = [promises.result(design), promises.ITERATIONS]
    return [
        calculated(zero_tests, design, assumes=[facts.SCHEDULE], gives=[facts.TESTS]),
        calculated(binary, design, assumes=[facts.SCHEDULE], gives=[facts.BINARY]),
        solved(
            reducer, design, assumes=[*last_row, facts.REGISTERS, facts.ROWS], gives=[facts.MOVES]
        ),
        solved(
            verdict, design, assumes=[*last_row, facts.MOVES], gives=[facts.VERDICT, promises.ZEROS]
        ),
        inferred(
            "result",
            _RESULT,
            assumes=[
                *last_row,
                facts.SCHEDULE,
                facts.MOVES,
                facts.VERDICT,
                promises.FLAGS,
                promises.HANDSHAKE,
            ],
            gives=kept + [promises.RAW_STATE] * design.with_raw_state,
        ),
    ]
