"""Every request gets one result, of as many transfers, after exactly the stated cycles."""

from amaranth.hdl import Cat, Const, Mux, Signal, Value, signed

from ...host.sim.netlist import netlist
from ...model import Design
from ...model.limb.schedule import ARRANGEMENTS, LIMB_BITS
from ...rtl.lib.logic import wire
from ..lib.harness import Copy, Harness
from .jobs import RequestMonitor, control_harness

# From a pass's last write to the first result, and from the first address to that.
_UNLOADING, _FETCHING = 4, 3


class _Timetable:
    """The sum in :func:`xgcd.model.limb.schedule.cycles`, counted out a pass at a time.

    Attributes:
        since: The cycles since this pass began. It stops when the result is due.
        passes: The iterations so far.
        closing: This is the closing pass.
        final: The iterations have used up the budget.
        lines: Those of the job.
        last_write: The cycle of a pass in which it writes its last line.
        due: The result must be on offer.
    """

    def __init__(self, h: Harness, design: Design, jobs: RequestMonitor) -> None:
        m, shape, budget = h.m, ARRANGEMENTS[design.multipliers], design.budget
        longest = shape.lines(design.width) * shape.turns + shape.written + shape.shortest_pass
        self.since = Signal(signed(longest.bit_length() + 1), name="since", init=-2)
        self.passes = Signal(range(design.worst_case() + 1), name="passes")
        self.closing = Signal(name="closing")

        self.left = wire(
            m, "left", budget.unit * jobs.bits + budget.slack - budget.cost * self.passes
        )
        self.final = wire(m, "final", self.left <= 0)
        line_log = (LIMB_BITS * shape.lanes).bit_length() - 1
        self.lines = wire(m, "lines", (jobs.bits - 1 >> line_log) + 1)
        self.last_write = wire(m, "last_write", (self.lines - 1) * shape.turns + shape.written)
        wanted = Mux(self.final, self.last_write - 1, self.lines * shape.turns)
        length = Mux(wanted > shape.shortest_pass, wanted, shape.shortest_pass)
        self.length = wire(m, "length", Mux(self.closing, self.last_write + _UNLOADING + 1, length))

        is_over = jobs.busy & (self.since == self.length - 1)
        self.due = wire(m, "due", is_over & self.closing)
        jobs.keep(self.since, Mux(is_over, 0, self.since + 1), jobs.busy & ~self.due)
        jobs.keep(self.passes, self.passes + 1, is_over & ~self.final)
        jobs.keep(self.closing, Const(1), is_over & self.final)


def handshake(design: Design, *, whole_job: bool = True) -> Harness:
    """After the first reset, whatever the inputs do, further resets included:

    - After a job's end it is ready within a cycle for each address of its RAMs, and one more. It
      stays so until a request's end.
    - The result begins after exactly the stated cycles, ready or not, and reports the budget.
    - It is on offer until its last transfer is taken, which is the request's last limb.
    - A transfer holds still until it is taken, and the status is the same in all of them.
    """
    shape = ARRANGEMENTS[design.multipliers]
    h = control_harness(design, induction=shape.shortest_pass + 4, whole_job=whole_job)
    core = h.place("core")
    jobs = RequestMonitor(h, design, core)
    time = _Timetable(h, design, jobs)
    valid, ready = core["result_valid"], core["request_ready"]

    given, waited = Signal.like(jobs.sent, name="given"), Signal(len(jobs.asked) + 2, name="waited")
    jobs.keep(given, given + 1, valid & core["result_ready"])
    jobs.keep(waited, waited + 1, ~ready & ~jobs.busy)
    highest, erasing = core["engine.eraser.highest"], core["engine.eraser.erasing"]
    longest_wait = (1 << len(highest)) + 1
    jobs.lemmas(
        **_sequencer_facts(design, core, jobs, time),
        **_unloader_facts(core, jobs, time, given),
        erasing=waited + Mux(erasing, highest + 1, 0) + core["engine.eraser.busy"] <= longest_wait,
    )

    payload = Cat(core[f"result_{field.name}"] for field in netlist(design).result)
    goes_on, status = jobs.reset_seen & ~jobs.ends, core["result_status"]
    stalled, offered = h.past(goes_on & valid & ~core["result_ready"]), h.past(payload)
    stays_ready = h.past(goes_on & ready & ~(jobs.taken & core["request_last"]))
    was_valid, old_status = h.past(goes_on & valid), h.past(status)
    with h.m.If(jobs.reset_seen):
        h.claim("not_ready_in_a_job", ~(ready & jobs.busy))
        h.claim("ready_in_time", waited <= longest_wait)
        h.claim("stays_ready", ~stays_ready | ready)
        h.claim("result_exactly_on_time", valid == time.due)
        h.claim("result_holds_still", ~stalled | (payload == offered))
        h.claim("one_status", ~was_valid | (status == old_status))
        with h.m.If(valid):
            h.claim("as_many_limbs", core["result_last"] == (given == jobs.last_limb))
            h.claim("whole_count", core["result_iterations"] == time.passes)
        h.cover("job", stalled & given.any() if whole_job else jobs.waits)
    return h


def _sequencer_facts(
    design: Design, core: Copy, jobs: RequestMonitor, time: _Timetable
) -> dict[str, Value]:
    shape, since = ARRANGEMENTS[design.multipliers], time.since

    def own(name: str) -> Value:
        return core[f"engine.sequencer.{name}"]

    begun, turn_bits = since >= 0, shape.turns.bit_length() - 1
    reading = begun & (since < time.lines * shape.turns)
    at_start = (time.passes == 0) & ~time.closing
    return {
        "timetable": (since >= -2) & (since < time.length) & (begun | at_start),
        "idle": jobs.busy | (since == -2),
        "budget": (time.left > -design.budget.cost) & (time.final | ~time.closing),
        "ending": core["engine.loader.ending"] == (jobs.busy & (since == -2)),
        "reading": own("reading") == reading,
        "address": own("address") == Mux(reading, since >> turn_bits, 0),
        "turn": own("turn") == Mux(reading, since[:turn_bits], 0),
        "is_last": ~reading | (own("is_last") == (own("address") == time.lines - 1)),
        "rested": own("rested") == (since >= shape.shortest_pass - 1),
        "drained": own("drained") == (time.closing | time.final & (since >= time.last_write - 2)),
        "closing": own("closing") == time.closing,
        "count": own("counter.count") == time.passes,
        "remaining": own("counter.remaining").as_signed() == Mux(begun, time.left - 1, 0),
    }


def _unloader_facts(
    core: Copy, jobs: RequestMonitor, time: _Timetable, given: Value
) -> dict[str, Value]:
    """Where the limbs are, from how often the pipeline has moved."""
    moves = time.since - time.last_write - (_UNLOADING - _FETCHING) + given
    last = jobs.last_limb

    def own(name: str) -> Value:
        return core[f"engine.unloader.{name}"]

    def holds(stage: int, valid: str, is_last: str = "") -> Value:
        fact = own(valid) == (time.closing & (moves >= stage) & (moves <= last + stage))
        return (
            fact & (own(is_last) == (time.closing & (moves == last + stage))) if is_last else fact
        )

    return {
        "given": given <= Mux(time.due, last, 0),
        "place": own("place") == Mux(time.closing & (moves > 0), Mux(moves > last, last, moves), 0),
        "asking": holds(0, "asking"),
        "answering": holds(1, "answering", "answers_last"),
        "holding": holds(2, "holding", "holds_last"),
        "offering": holds(_FETCHING, "valid", "last"),
    }
