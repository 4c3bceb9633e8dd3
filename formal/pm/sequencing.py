"""A core with only its control left, for the proofs about what happens when.

A solver's time grows with the square of the bits that it compares, so these proofs see no wide
word. The calculations supply what they assume of those.
"""

from amaranth.hdl import Const, Signal, Value

from ...model import Design
from ...rtl.gcd.engine import ITERATION_BITS
from ...rtl.pm.operand_check import OperandCheck
from ..lib.harness import Copy, Harness
from ..ports.jobs import JobMonitor, one_core
from .gates import FINISHER, finisher_numbers

#: The answers of the tests for a zero value.
ZERO_FLAGS = ("engine.a_is_zero", "engine.b_is_zero")


def wide_parts(design: Design) -> list[str]:
    """The loop, the adders and the tests of words."""
    adders = [f"{FINISHER}.{name}_adder" for name in finisher_numbers(design)]
    tests = [*ZERO_FLAGS, "engine.check.bad", f"{FINISHER}.coprime"]
    tests += [f"{FINISHER}.b_is_zero"] * (not design.has_bound)
    return ["engine.loop", *adders, *tests]


def control_alone(design: Design, induction: int) -> tuple[Harness, Copy, JobMonitor]:
    """One watched core, in which the solver drives the :func:`wide_parts`."""
    return one_core(design, induction=induction, cut=wide_parts(design))


def holds_options(core: Copy, jobs: JobMonitor) -> Value:
    """That the core has kept the request's fields, other than its operands."""
    options = {name: field for name, field in jobs.request.items() if name not in ("a", "b")}
    return jobs.lemmas.holds_request(core, options)


def count_iterations(h: Harness, core: Copy) -> tuple[Value, Value]:
    """Whether this cycle has an iteration, and how many there have been since the load."""
    iterating, done = h.past(core["engine.loop.run"]), Signal(ITERATION_BITS, name="done")
    with h.m.If(core["engine.loop.load"]):
        h.m.d.sync += done.eq(0)
    with h.m.Elif(iterating & ~done.all()):
        h.m.d.sync += done.eq(done + 1)
    return iterating, done


def assume_operand_check(h: Harness, core: Copy, jobs: JobMonitor) -> Value:
    """Whether the job breaks a rule. The check says so once it has had the request long enough."""
    is_bad = Signal(name="is_bad")
    with h.m.If(~jobs.busy):
        h.m.d.sync += is_bad.eq(h.free("breaks_a_rule"))
    is_settled: Value = Const(1)
    for _ in range(OperandCheck.LATENCY):
        is_settled = h.past(is_settled & jobs.started & ~core["engine.wipe"])
    h.assume("operand_check", ~is_settled | (core["engine.check.bad"] == is_bad))
    return is_bad
