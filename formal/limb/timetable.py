"""When each pass of a job runs, and which line each stage of the pipeline then holds."""

from typing import NamedTuple

from amaranth.hdl import Cat, Const, Mux, Signal, Value, signed

from ...model import Design
from ...model.limb.schedule import ARRANGEMENTS, LIMB_BITS
from ...rtl.lib.logic import wire
from ...rtl.limb.formats import SLOT
from ..lib.harness import Copy, Harness
from .jobs import RequestMonitor

# From a pass's last write to the first result, and from the first address to that.
_UNLOADING, _FETCHING = 4, 3


class PassCycle(NamedTuple):
    """One cycle of a job. In a ``valid`` one, the pass ``index`` has that turn at that line."""

    valid: Value
    turn: Value
    first: Value
    last: Value
    final: Value
    closing: Value
    line: Value
    index: Value

    def has_turn(self, turn: int) -> Value:
        """Whether it is that turn at some line."""
        return self.valid & (self.turn == turn)


class Timetable:
    """The sum in :func:`xgcd.model.limb.schedule.cycles`, counted out a pass at a time.

    Attributes:
        since: The cycles since this pass began. It stops when the result is due.
        passes: The iterations so far.
        closing: This is the closing pass.
        index: That of this pass. Pass 0 changes nothing, and the closing pass has the highest.
        final: The iterations have used up the budget.
        lines: Those of the job.
        last_write: The cycle of a pass in which it writes its last line.
        before: The cycles that the pass before this one took.
        due: The result must be on offer.
        given: The transfers of the result that have been taken.
        moves: In the closing pass, the place of the limb that the unloader asks the RAM for.
    """

    def __init__(self, h: Harness, design: Design, core: Copy, jobs: RequestMonitor) -> None:
        m, shape, budget = h.m, ARRANGEMENTS[design.multipliers], design.budget
        self._m, self._design, self._shape, self._core, self._jobs = m, design, shape, core, jobs
        self._slots: dict[int, PassCycle] = {}
        longest = shape.lines(design.width) * shape.turns + shape.written + shape.shortest_pass
        self.since = Signal(signed(longest.bit_length() + 1), name="since", init=-2)
        self.passes = Signal(range(design.worst_case() + 1), name="passes")
        self.closing = Signal(name="closing")
        self.given = Signal.like(jobs.sent, name="given")
        self.index = wire(m, "index", self.passes + self.closing)

        self.left = wire(
            m, "left", budget.unit * jobs.bits + budget.slack - budget.cost * self.passes
        )
        self.final = wire(m, "final", self.left <= 0)
        line_log = (LIMB_BITS * shape.lanes).bit_length() - 1
        self.lines = wire(m, "lines", (jobs.bits - 1 >> line_log) + 1)
        self.last_write = wire(m, "last_write", (self.lines - 1) * shape.turns + shape.written)

        def length(is_final: Value) -> Value:
            wanted = Mux(is_final, self.last_write - 1, self.lines * shape.turns)
            return Mux(wanted > shape.shortest_pass, wanted, shape.shortest_pass)

        until_due = self.last_write + _UNLOADING + 1
        self.length = wire(m, "length", Mux(self.closing, until_due, length(self.final)))
        self.before = wire(m, "before", length(self.closing))
        self.moves = self.since - self.last_write - (_UNLOADING - _FETCHING) + self.given

        is_over = jobs.busy & (self.since == self.length - 1)
        self.due = wire(m, "due", is_over & self.closing)
        jobs.keep(self.since, Mux(is_over, 0, self.since + 1), jobs.busy & ~self.due)
        jobs.keep(self.passes, self.passes + 1, is_over & ~self.final)
        jobs.keep(self.closing, Const(1), is_over & self.final)
        jobs.keep(self.given, self.given + 1, core["result_valid"] & core["result_ready"])
        for stage in range(shape.written + 1):
            self._slots[stage] = self._slot(stage)

    def at(self, stage: int) -> PassCycle:
        """The cycle that was ``stage`` cycles ago. No stage is as far back as a pass is long."""
        return self._slots[stage]

    def _slot(self, stage: int) -> PassCycle:
        turn_bits = self._shape.turns.bit_length() - 1
        is_older = (self.since < stage) & self.index.any()
        offset = self.since - stage + Mux(is_older, self.before, 0)
        valid = (offset >= 0) & (offset < self.lines * self._shape.turns)
        line = offset >> turn_bits
        fields = {
            "valid": valid,
            "turn": Mux(valid, Cat(offset[:turn_bits], 0), 0),
            "first": valid & (line == 0),
            "last": valid & (line == self.lines - 1),
            "final": Mux(is_older, self.closing, self.final & ~self.closing),
            "closing": self.closing & ~is_older,
            "line": Mux(valid, line, 0),
            "index": self.index - is_older,
        }
        return PassCycle(
            **{n: wire(self._m, f"at{stage}_{n}", value) for n, value in fields.items()}
        )

    def of_passes(self) -> dict[str, Value]:
        """That the sequencer and the loop keep this timetable."""
        return self._of_sequencer() | self._of_loop()

    def _of_sequencer(self) -> dict[str, Value]:
        core, jobs, since, now = self._core, self._jobs, self.since, self.at(0)

        def own(name: str) -> Value:
            return core[f"engine.sequencer.{name}"]

        begun, drained = since >= 0, self.closing | self.final & (since >= self.last_write - 2)
        return {
            "wipe": core["engine.wipe"] == jobs.ends,
            "timetable": (since >= -2) & (since < self.length) & (begun | (self.index == 0)),
            "idle": jobs.busy | (since == -2),
            "budget": (self.left > -self._design.budget.cost) & (self.final | ~self.closing),
            "ending": core["engine.loader.ending"] == (jobs.busy & (since == -2)),
            "start": core["engine.loader.start"] == (since == -1),
            "reading": own("reading") == now.valid,
            "first": own("first") == now.first,
            "address": own("address") == now.line,
            "turn": own("turn") == now.turn,
            "is_last": ~now.valid | (own("is_last") == now.last),
            "rested": own("rested") == (since >= self._shape.shortest_pass - 1),
            "drained": own("drained") == drained,
            "closing": own("closing") == self.closing,
            "count": own("counter.count") == self.passes,
            "remaining": own("counter.remaining").as_signed() == Mux(begun, self.left - 1, 0),
        }

    def _of_loop(self) -> dict[str, Value]:
        core, shape, facts = self._core, self._shape, {}
        for stage in range(1, shape.written + 1):
            held, wanted = core.struct(f"engine.loop.slot{stage}", SLOT), self.at(stage)._asdict()
            facts[f"slot{stage}"] = Cat(held[name] == wanted[name] for name, _ in SLOT).all()
        written = self.at(shape.written)
        following = Mux(written.last, 0, written.line + 1)
        address = Mux(written.turn == 0, written.line, following)
        return facts | {"write_address": core["engine.loop.address"] == address}

    def of_unloader(self) -> dict[str, Value]:
        """Where the limbs are, from how often the pipeline has moved."""
        moves, last = self.moves, self._jobs.last_limb

        def own(name: str) -> Value:
            return self._core[f"engine.unloader.{name}"]

        def holds(stage: int, valid: str, is_last: str = "") -> Value:
            fact = own(valid) == (self.closing & (moves >= stage) & (moves <= last + stage))
            if is_last:
                fact &= own(is_last) == (self.closing & (moves == last + stage))
            return fact

        place = Mux(self.closing & (moves > 0), Mux(moves > last, last, moves), 0)
        return {
            "given": self.given <= Mux(self.due, last, 0),
            "place": own("place") == place,
            "asking": holds(0, "asking"),
            "answering": holds(1, "answering", "answers_last"),
            "holding": holds(2, "holding", "holds_last"),
            "offering": holds(_FETCHING, "valid", "last"),
        }
