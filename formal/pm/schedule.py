"""The loop stops when it should, the right row is taken, and the finisher gives the result."""

from amaranth.hdl import Cat, Const, Mux, Signal, Value

from ...host.sim.netlist import netlist
from ...model import Design, Status
from ...model.pm_sizes import OVERRUN
from ...rtl.lib.logic import ALL_SET_LATENCY
from ...rtl.pm.operand_check import OperandCheck
from ..lib.harness import Copy, Harness
from ..ports.jobs import JobMonitor
from .gates import FINISHER, SHOWING
from .lemmas import PmPhase
from .passes import CONTROL, most_cycles
from .sequencing import (
    ZERO_FLAGS,
    assume_operand_check,
    control_alone,
    count_iterations,
    holds_options,
)


def schedule(design: Design) -> Harness:
    """In a job that reports r iterations:

    - There is no wipe until its end. The core is idle only until it has taken the request.
    - No iteration comes before the triples have settled. All come before the finisher's second
      cycle. They number more than r, and at most ``OVERRUN`` more than the longest count.
    - ``converged`` says whether a value was zero after r iterations. In variable time none was
      zero after fewer. The row beside a zero is taken, unless the request breaks a rule.
    - The finisher starts once, from rest, with time for all its passes within the stated latency.
    - The result is shown from a cycle after ``finishing``, with the status that the flags call for.

    This assumes what ``comparisons``, ``operand_check`` and ``count`` prove.
    """
    h, core, jobs = control_alone(design, induction=OperandCheck.LATENCY + 1)
    iterating, done = count_iterations(h, core)
    is_bad = assume_operand_check(h, core, jobs)
    _request(h, core, jobs)
    _iterations(h, core, jobs, iterating, done)
    _last_row(h, core, jobs, _watched(h, core, jobs, iterating, done), is_bad)
    _result(h, core, jobs, is_bad)
    return h


def _request(h: Harness, core: Copy, jobs: JobMonitor) -> None:
    ending = core["rst"] | (core["result_valid"] & core["result_ready"])
    with h.m.If(jobs.reset_seen & (jobs.busy | core["request_valid"])):
        h.claim("no_wipe", core["engine.wipe"] == ending)
        h.claim("idle_until_taken", core["engine.idle"] == ~jobs.busy)
    with h.m.If(jobs.started):
        h.claim("options_held", holds_options(core, jobs))


def _iterations(h: Harness, core: Copy, jobs: JobMonitor, iterating: Value, done: Value) -> None:
    m, design, loop = h.m, jobs.lemmas.design, jobs.lemmas.engine.loop
    phase, timer = core["engine.phase_state"], core["engine.timer"]
    count, start = core["engine.counter.count"], core[f"{FINISHER}.start"]
    # The job's age at the first iteration. The operands are in their registers from age 1.
    first = loop.lead + 2
    with m.If(jobs.started):
        h.claim("triples_settled", ~iterating | (jobs.age > loop.columns["uy"].settling))
        with m.If(phase == PmPhase.LOAD):
            h.lemma("loading", (jobs.age == 1) & ~iterating)
        with m.If(phase == PmPhase.START):
            h.lemma("leading", (jobs.age + timer == first + 1) & (jobs.age >= 2))
            h.lemma("starting", (iterating == (timer < ALL_SET_LATENCY)) & (done == (timer == 0)))
        with m.If(phase == PmPhase.ITERATE):
            h.lemma("ahead", iterating & (done == count + ALL_SET_LATENCY))
        with m.If((phase == PmPhase.ITERATE) | start):
            h.lemma("one_a_cycle", jobs.age == done + first)
        with m.If(phase == PmPhase.FINISH):
            h.lemma("overrun", done + start == count + ALL_SET_LATENCY + 2)
            h.claim("loop_has_stopped", (iterating == start) & (done > count))
        with m.If(phase >= PmPhase.ITERATE):
            h.assume("within_limit", count <= design.worst_case())
        with m.If(phase >= PmPhase.START):
            h.claim("within_overrun", done <= design.worst_case() + OVERRUN)


def _watched(
    h: Harness, core: Copy, jobs: JobMonitor, iterating: Value, done: Value
) -> tuple[Value, Value, Value]:
    """Any count, whether the job has passed it, and which of a and b were zero after that many."""
    zero_now = h.free("zero_now", len(ZERO_FLAGS))
    zero_then, is_tested = zero_now, Const(1)
    for _ in range(ALL_SET_LATENCY):
        zero_then, is_tested = h.past(zero_then), h.past(is_tested & ~core["engine.wipe"])
    h.assume("comparisons", ~is_tested | (Cat(core[flag] for flag in ZERO_FLAGS) == zero_then))

    picked = Signal.like(core["engine.counter.count"], name="picked")
    is_passed, zeros = Signal(name="is_passed"), Signal.like(zero_now, name="zeros")
    with h.m.If(~jobs.busy):
        h.m.d.sync += [picked.eq(h.free("pick", len(picked))), is_passed.eq(0)]
    with h.m.Elif(iterating & (done == picked)):
        h.m.d.sync += [zeros.eq(zero_now), is_passed.eq(1)]
    return picked, is_passed, zeros


def _last_row(
    h: Harness, core: Copy, jobs: JobMonitor, watched: tuple[Value, Value, Value], is_bad: Value
) -> None:
    picked, is_passed, zeros = watched
    phase, count = core["engine.phase_state"], core["engine.counter.count"]
    constant_time = jobs.request.get("constant_time", Const(jobs.lemmas.design.constant_time))
    with h.m.If(jobs.started & (phase >= PmPhase.ITERATE) & (picked < count) & ~constant_time):
        h.claim("no_earlier_zero", is_passed & (zeros == 0))
    with h.m.If(jobs.started & (phase == PmPhase.FINISH) & (picked == count)):
        h.claim("converged", is_passed & (core["engine.converged"] == zeros.any()))
        h.claim("takes_a", core["engine.take_a"] == (zeros[1] & ~is_bad))
        h.claim("takes_b", core["engine.take_b"] == (zeros[0] & ~is_bad))
        h.cover("row_a_taken", core["engine.take_a"] & ~core["engine.take_b"] & (count > 0))


def _result(h: Harness, core: Copy, jobs: JobMonitor, is_bad: Value) -> None:
    design, valid = jobs.lemmas.design, core["result_valid"]
    start, finishing = core[f"{FINISHER}.start"], core[f"{FINISHER}.finishing"]
    has_stopped = core["engine.phase_state"] == PmPhase.FINISH
    had_stopped, is_due = h.past(has_stopped), h.past(finishing | valid)
    solved = Mux(core[f"{FINISHER}.coprime"], Status.OK, Status.NO_INVERSE)
    ended = Mux(core["engine.converged"], solved, Status.NOT_CONVERGED)
    with h.m.If(jobs.started):
        h.claim("starts_once", start == (has_stopped & ~had_stopped))
        h.claim("finishes_last", has_stopped | ~finishing)
        h.claim("shown_when_finished", (valid == is_due) & (core[SHOWING] == is_due))
        with h.m.If(start):
            h.claim("starts_from_rest", core.matching(CONTROL) == 0)
            h.claim("time_to_finish", jobs.age + most_cycles(design) <= netlist(design).max_cycles)
        with h.m.If(valid):
            h.claim("status", core["result_status"] == Mux(is_bad, Status.BAD_OPERANDS, ended))
            h.cover("solved", core["result_status"] == Status.OK)
