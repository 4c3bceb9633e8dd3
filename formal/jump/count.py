"""The loop runs for as many iterations as the model asks, and a job takes the stated cycles."""

from amaranth.hdl import Const, Mux, Signal, Value

from ...model import Design, Status
from ...rtl.gcd.engine import ITERATION_BITS
from ...rtl.lib.logic import ALL_SET_LATENCY, wire
from ...rtl.lib.table import table
from ..lib.harness import Copy, Harness
from ..ports.contract import job_bits
from ..ports.jobs import JobMonitor, one_core
from .control import datapath
from .lemmas import JumpPhases, holds_options

# The age of a job when f and g have their first state. Each later cycle has the next.
_FIRST_STATE = 2


def count(design: Design, *, whole_job: bool = True) -> Harness:
    """With the request's own count as the limit, or else the model's for its ``operand_bits``:

    - A job reports at most the limit, and all of it if the count is fixed or it does not converge.
    - Its result comes after exactly the engine's ``cycles`` for the count that it reports.
    - The loop loads while the core is idle, which is just after a wipe, and at no other time.
    - Until the reducer starts, it asks nothing of the loop, which by then has run at least the
      reported iterations. Once it has the loop rest, it asks for no move until the job ends.
    - The sequencer decides to stop on the state that follows the reported iterations. Unless the
      count is fixed, that is the first in which the test finds g zero, or else the limit's.
    - The raw state is copied after the reported iterations, if the count is fixed.

    The cover is a ``whole_job``, or else only its first iteration.
    """
    h, core, jobs = one_core(design, induction=4, cut=datapath(design))
    m, phases, engine = h.m, JumpPhases(core), jobs.lemmas.engine
    jobs.follow_age()
    counted = core["engine.sequencer.counter.count"]
    reported = wire(m, "reported", core["engine.sequencer.iterations"], ITERATION_BITS)

    asked = jobs.request.get("iterations", Const(0))
    usual = table(design.budget.iterations, [wire(m, "bits", job_bits(design, jobs.request))])
    limit = wire(m, "limit", Mux(asked.any(), asked, usual))
    fixed = jobs.request.get("constant_time", Const(1)) | asked.any()

    load, rest = core["engine.loop.load"], core["engine.loop.rest"]
    moves = core["engine.loop.add"] | core["engine.loop.subtract"]
    wiped, rested = h.past(core["engine.wipe"]), h.past(rest)
    is_zero = core["engine.sequencer.is_zero"]
    was_zero = h.past(is_zero)
    reducing = core["engine.reducer.start"] | phases.stopped
    if design.with_raw_state:
        _claim_run(h, core, jobs, fixed)

    with m.If(jobs.reset_seen):
        h.claim("loads_when_idle", load == ~jobs.busy)
        h.claim("loads_after_a_wipe", load == wiped)
        h.claim("left_alone", reducing | ~(rest | moves))
        h.claim("rests_to_the_end", Mux(rest, ~moves, ~rested | wiped))
    with m.If(jobs.reset_seen & jobs.busy):
        h.lemma("options_held", holds_options(design, core, jobs.request))
        with m.If(phases.since(2)):
            h.lemma("counts_to_limit", counted <= limit)
        is_tested = jobs.age >= _FIRST_STATE + ALL_SET_LATENCY
        h.claim("stops_at_zero", reducing | fixed | ~(is_tested & is_zero))
        h.claim("operands_are_tested", ~reducing | (jobs.age > ALL_SET_LATENCY))
        with m.If(phases.reducing[0]):
            h.claim("loop_has_run", jobs.age == reported + _FIRST_STATE + engine.sequencer.lag + 1)
            h.claim("stops_for_a_reason", (reported == limit) | (was_zero & ~fixed))
        with m.If(phases.stopped):
            h.claim("within_limit", reported <= limit)
            early = core["engine.sequencer.converged"] & ~fixed
            h.lemma("stops", (reported == limit) | early)
        with m.If(core["result_valid"]):
            gave_up = core["result_status"] == Status.NOT_CONVERGED
            h.claim("reports_it", core["result_iterations"] == reported)
            h.claim("whole_count", (reported == limit) | ~(fixed | gave_up))
            h.claim("exact_cycles", jobs.age == reported + engine.cycles(0)[0])
            if whole_job:
                h.cover("whole_count", fixed & (reported == limit))
        if not whole_job:
            h.cover("first_iteration", phases.counting & (counted == 1))
    return h


def _claim_run(h: Harness, core: Copy, jobs: JobMonitor, fixed: Value) -> None:
    """``run``, which times the raw state's copies, is one unbroken stretch after the load."""
    m, phases, run = h.m, JumpPhases(core), core["engine.sequencer.run"]
    loaded, ran = h.past(core["engine.loop.load"]), h.past(run)
    done, reported = Signal(ITERATION_BITS, name="done"), core["engine.sequencer.iterations"]
    with m.If(loaded):  # This cycle only makes the first state.
        m.d.sync += done.eq(0)
    with m.Elif(run):
        m.d.sync += done.eq(done + 1)

    with m.If(jobs.started):
        h.claim("runs_once", Mux(loaded, run, ran | ~run))
        with m.If(phases.since(2)):
            h.lemma("keeps_up", done == core["engine.sequencer.counter.count"])
        with m.If(phases.stopped):
            h.claim("copied_in_time", Mux(fixed, done == reported, done >= reported))
        with m.If(core["engine.reducer.start"] | phases.stopped):
            h.claim("run_has_ended", ~run)
