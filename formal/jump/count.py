"""The loop runs for as many iterations as the model asks, and a job takes the stated cycles."""

from amaranth.hdl import Const, Mux, Signal

from ...model import Design, Status
from ...rtl.gcd.engine import ITERATION_BITS
from ...rtl.lib.logic import wire
from ...rtl.lib.table import table
from ..lib.harness import Harness
from ..ports.contract import job_bits
from ..ports.jobs import one_core
from .lemmas import JumpPhases, holds_options


def count(design: Design) -> Harness:
    """With the request's own count as the limit, or else the model's for its ``operand_bits``:

    - A job reports at most the limit, and all of it if the count is fixed or it does not converge.
    - Its result comes after exactly the engine's ``cycles`` for the count that it reports.
    - The loop loads while the core is idle, and runs in one unbroken stretch from the next cycle.
    - When the reducer starts, the loop has stopped. It has run the reported iterations, or more
      if the count is not fixed.
    """
    h, core, jobs = one_core(design, induction=4)
    m, phases, engine = h.m, JumpPhases(core), jobs.lemmas.engine
    jobs.follow_age()
    counted = core["engine.sequencer.counter.count"]
    reported = wire(m, "reported", core["engine.sequencer.iterations"], ITERATION_BITS)

    asked = jobs.request.get("iterations", Const(0))
    usual = table(design.budget.iterations, [wire(m, "bits", job_bits(design, jobs.request))])
    limit = wire(m, "limit", Mux(asked.any(), asked, usual))
    fixed = jobs.request.get("constant_time", Const(1)) | asked.any()

    load, run = core["engine.loop.load"], core["engine.loop.run"]
    loaded, ran, done = h.past(load), h.past(run), Signal.like(reported, name="done")
    with m.If(loaded):  # This cycle only makes the first state.
        m.d.sync += done.eq(0)
    with m.Elif(run):
        m.d.sync += done.eq(done + 1)

    with m.If(jobs.reset_seen):
        h.claim("loads_when_idle", load == ~jobs.busy)
    with m.If(jobs.reset_seen & jobs.busy):
        h.lemma("options_held", holds_options(design, core, jobs.request))
        h.claim("runs_once", Mux(loaded, run, ran | ~run))
        with m.If(phases.since(2)):
            h.lemma("keeps_up", (done == counted) & (counted <= limit))
        with m.If(phases.stopped):
            h.claim("loop_has_run", Mux(fixed, done == reported, done >= reported))
            h.claim("within_limit", reported <= limit)
            early = core["engine.sequencer.converged"] & ~fixed
            h.lemma("stops", (reported == limit) | early)
        with m.If(core["engine.reducer.start"] | phases.stopped):
            h.claim("loop_has_stopped", ~run)
        with m.If(core["result_valid"]):
            gave_up = core["result_status"] == Status.NOT_CONVERGED
            h.claim("reports_it", core["result_iterations"] == reported)
            h.claim("whole_count", (reported == limit) | ~(fixed | gave_up))
            h.claim("exact_cycles", jobs.age == reported + engine.cycles(0)[0])
            h.cover("whole_count", fixed & (reported == limit))
    return h
