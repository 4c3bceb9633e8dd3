"""Several divsteps on a stream of words, for the primes whose lanes have no latency."""

from amaranth.hdl import Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...model.poly.schedule import Schedule
from ..lib.logic import delayed, delayed_by, wire
from .lanes import Lanes
from .pivot import Pivot


class Stage(wiring.Component):
    """One divstep on both rows, whose words come in order and leave a cycle later.

    Ports:
        starting: The next cycle has a pass's first word.
        factor: With ``starting``, that of this stage's step.
        swap: With ``starting``, high if the lower row is to become the upper one.
        old_upper: A word of the upper row, or zero between passes.
        old_lower: The same word of the lower row.
        started: This cycle has a pass's first word.
        new_upper: The last cycle's word of the upper row, after the step.
        new_lower: That of the lower row. Its last place comes from this cycle's word.
    """

    def __init__(self, schedule: Schedule) -> None:
        self._ring, self._lanes = schedule.ring, schedule.lanes
        word = schedule.ring.bits * schedule.lanes
        super().__init__(
            {
                "starting": In(1),
                "factor": In(schedule.ring.bits),
                "swap": In(1),
                "old_upper": In(word),
                "old_lower": In(word),
                "started": Out(1),
                "new_upper": Out(word),
                "new_lower": Out(word),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        bits = self._ring.bits
        m.submodules.lanes = lanes = Lanes(self._ring, self._lanes)
        held_factor, held_swap = Signal.like(self.factor, name="held_factor"), Signal()
        m.d.comb += [
            lanes.next_factor.eq(Mux(self.starting, self.factor, held_factor)),
            lanes.a.eq(self.old_upper),
            lanes.b.eq(self.old_lower),
            # A pass's first word has cancelled its head, so the last pass ends in a zero here too.
            self.new_lower.eq(Cat(delayed(m, "shifted", lanes.sums[bits:]), lanes.sums[:bits])),
        ]
        m.d.sync += [
            self.started.eq(self.starting),
            held_factor.eq(lanes.next_factor),
            held_swap.eq(Mux(self.starting, self.swap, held_swap)),
            self.new_upper.eq(Mux(held_swap, self.old_lower, self.old_upper)),
        ]
        return m


class PassChooser(wiring.Component):
    """Decides a pass's steps, one in each cycle, by running them on the rows' first places.

    Ports:
        first: This cycle has a pass's first word.
        upper_start: That word's first places in the upper row, one for each step.
        lower_start: Those in the lower row.
        ending: This cycle makes the pass's last decision.
        closing: High once the passes are over.
        factor: That of the last cycle's decision, or while closing 1 / pivot.
        swap: High if the last cycle's decision has one.
        invertible: While closing, high if the GCD is a constant.
    """

    def __init__(self, schedule: Schedule) -> None:
        self._schedule, bits = schedule, schedule.ring.bits
        super().__init__(
            {
                "first": In(1),
                "upper_start": In(bits * schedule.steps),
                "lower_start": In(bits * schedule.steps),
                "ending": In(1),
                "closing": In(1),
                "factor": Out(bits),
                "swap": Out(1),
                "invertible": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        ring = self._schedule.ring
        m.submodules.lanes = lanes = Lanes(ring, self._schedule.steps)
        m.submodules.pivot = pivot = Pivot(ring, first_delta=1 - self._schedule.lead)

        # Each decision is made from the sums, a cycle before its step.
        coming = wire(m, "coming", Mux(self.first, self.lower_start, lanes.sums[ring.bits :]))
        lower = delayed(m, "lower_places", coming)
        upper = Signal.like(lower, name="upper_places")
        going_on = Signal()
        m.d.sync += [
            upper.eq(Mux(self.first, self.upper_start, Mux(self.swap, lower, upper))),
            going_on.eq(pivot.decide & ~self.ending),
            self.factor.eq(pivot.factor),
            self.swap.eq(pivot.swap),
        ]
        m.d.comb += [
            lanes.next_factor.eq(pivot.factor),
            lanes.a.eq(upper),
            lanes.b.eq(lower),
            pivot.decide.eq(self.first | going_on),
            pivot.closing.eq(self.closing),
            pivot.head.eq(coming[: ring.bits]),
            self.invertible.eq(pivot.invertible),
        ]
        return m


def through_stages(
    m: Module, schedule: Schedule, chooser: PassChooser, upper: Value, lower: Value
) -> tuple[Value, Value]:
    """The words that leave the last stage, ``steps`` + 2 cycles after ``upper`` and ``lower``.

    The words wait two cycles, so that each decision reaches its stage just before the first word.
    """
    starting = delayed_by(m, "starting", chooser.first, 1)
    upper, lower = delayed_by(m, "a", upper, 2), delayed_by(m, "b", lower, 2)
    for index in range(schedule.steps):
        m.submodules[f"stage{index}"] = stage = Stage(schedule)
        m.d.comb += [
            stage.starting.eq(starting),
            stage.factor.eq(chooser.factor),
            stage.swap.eq(chooser.swap),
            stage.old_upper.eq(upper),
            stage.old_lower.eq(lower),
        ]
        if index == schedule.steps - 2:
            m.d.comb += chooser.ending.eq(starting)
        starting, upper, lower = stage.started, stage.new_upper, stage.new_lower
    return upper, lower
