"""The loop runs for as many iterations as the model's bound asks."""

from amaranth.hdl import Const, Signal

from ...model import Design, Status
from ...model.bounds import UNITS_PER_BIT
from ...rtl.gcd.engine import ITERATION_BITS
from ...rtl.lib.logic import wire
from ...rtl.lib.table import table
from ..lib.harness import Harness
from ..ports.contract import job_bits
from ..ports.jobs import one_core
from .lemmas import PmPhase


def count(design: Design) -> Harness:
    """With the model's count for the request's ``operand_bits`` as the limit:

    - A job reports at most the limit, and all of it in constant time or if it does not converge.
    - The loop has run at least the reported iterations when the finisher takes its row.
    """
    h, core, jobs = one_core(design, induction=2)
    m, plan = h.m, design.budget
    phase, reported = core["engine.phase_state"], core["engine.counter.count"]

    bits = wire(m, "bits", job_bits(design, jobs.request))
    limit = wire(m, "limit", table(lambda n: max(plan.iterations(n), 0), [bits]))
    constant_time = jobs.request.get("constant_time", Const(design.constant_time))

    iterating, done = h.past(core["engine.loop.run"]), Signal(ITERATION_BITS, name="done")
    with m.If(core["engine.loop.load"]):
        m.d.sync += done.eq(0)
    with m.Elif(iterating & ~done.all()):
        m.d.sync += done.eq(done + 1)

    with m.If(jobs.reset_seen & jobs.busy):
        h.lemma("request_held", jobs.lemmas.holds_request(core, jobs.request))
        with m.If(phase == PmPhase.ITERATE):
            remaining = core["engine.counter.remaining"].as_signed()
            whole = UNITS_PER_BIT * bits + plan.slack - 1
            h.lemma("spending", remaining + plan.cost * reported == whole)
            h.lemma("keeps_up", iterating & (done >= reported))
        with m.If(phase >= PmPhase.ITERATE):
            h.claim("within_limit", reported <= limit)
        with m.If(phase == PmPhase.FINISH):
            h.lemma("stops", (reported == limit) | (core["engine.converged"] & ~constant_time))
            h.cover("whole_count", reported == limit)
        with m.If(core["result_valid"]):
            gave_up = core["result_status"] == Status.NOT_CONVERGED
            h.claim("reports_it", core["result_iterations"] == reported)
            h.claim("whole_count", (reported == limit) | ~(constant_time | gave_up))
        with m.If(core["engine.finisher.start"]):
            h.claim("loop_has_run", done >= reported)
    return h
