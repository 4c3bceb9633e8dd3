"""The loop runs for as many iterations as the model's bound asks."""

from amaranth.hdl import Const

from ...model import Design, Status
from ...model.bounds import UNITS_PER_BIT
from ...rtl.lib.logic import wire
from ...rtl.lib.table import table
from ..lib.harness import Harness
from ..ports.contract import job_bits
from .lemmas import PmPhase
from .sequencing import control_alone, count_iterations, holds_options


def count(design: Design) -> Harness:
    """With the model's count for the request's ``operand_bits`` as the limit:

    - A job reports at most the limit. It reports all of it in constant time, and unless the flag
      ``converged`` is set.
    - The loop has run at least the reported iterations when the finisher takes its row.
    """
    h, core, jobs = control_alone(design, induction=2)
    m, plan = h.m, design.budget
    phase, reported = core["engine.phase_state"], core["engine.counter.count"]

    bits = wire(m, "bits", job_bits(design, jobs.request))
    limit = wire(m, "limit", table(lambda n: max(plan.iterations(n), 0), [bits]))
    constant_time = jobs.request.get("constant_time", Const(design.constant_time))

    iterating, done = count_iterations(h, core)

    with m.If(jobs.reset_seen & jobs.busy):
        h.lemma("options_held", holds_options(core, jobs))
        with m.If(phase == PmPhase.ITERATE):
            remaining = core["engine.counter.remaining"].as_signed()
            whole = UNITS_PER_BIT * bits + plan.slack - 1
            h.lemma("spending", remaining + plan.cost * reported == whole)
            h.lemma("keeps_up", iterating & (done >= reported))
        with m.If(phase >= PmPhase.ITERATE):
            h.claim("within_limit", reported <= limit)
        with m.If(phase == PmPhase.FINISH):
            h.claim("stops", (reported == limit) | (core["engine.converged"] & ~constant_time))
            h.cover("whole_count", reported == limit)
        with m.If(core["result_valid"]):
            gave_up = core["result_status"] == Status.NOT_CONVERGED
            h.claim("reports_it", core["result_iterations"] == reported)
            h.claim("whole_count", (reported == limit) | ~(constant_time | gave_up))
        with m.If(core["engine.finisher.start"]):
            h.claim("loop_has_run", done >= reported)
    return h
