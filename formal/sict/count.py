"""A job reports the model's count, and takes exactly the cycles that the engine promises."""

from amaranth.hdl import Const

from ...model import Design
from ...rtl.lib.logic import wire
from ...rtl.lib.table import table
from ..lib.harness import Harness
from ..ports.contract import job_bits
from ..ports.jobs import one_core
from .lemmas import holds_options


def count(design: Design) -> Harness:
    """For any request, good or bad, by its ``operand_bits`` and its Montgomery flag alone."""
    h, core, jobs = one_core(design, induction=1)
    engine, iterations = jobs.lemmas.engine, design.budget.iterations
    jobs.follow_age()
    bits = wire(h.m, "bits", job_bits(design, jobs.request))
    montgomery = jobs.request.get("montgomery", Const(0, 1))
    cycles = table(lambda n, form: engine.cycles(iterations(n))[-form], [bits, montgomery])

    with h.m.If(jobs.reset_seen & jobs.busy):
        h.lemma("options_held", holds_options(design, core, jobs.request))
        h.claim("exact_cycles", core["result_valid"] == (jobs.age == cycles))
        whole = core["result_iterations"] == table(iterations, [bits])
        h.claim("whole_count", whole | ~core["result_valid"])
        h.cover("result", core["result_valid"])
    return h
