"""When each pass begins, and which line it reads."""

from amaranth.hdl import Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...model import Design
from ...model.limb.schedule import ARRANGEMENTS, LIMB_BITS
from ..gcd.counter import IterationCounter
from ..lib.logic import at_most, delayed, delayed_by, wire
from .formats import SLOT


class LimbSequencer(wiring.Component):
    """Runs a pass that changes nothing, one for each iteration of the budget, and a closing one.

    Nothing but the job's width reaches it, which is why a job takes constant time.

    Ports:
        start: The first pass begins in the next cycle.
        bits: The job's width, from the start on.
        address: The line to read. It is 0 outside a pass.
        slot: What is known of that line.
        iterations: The passes that have taken divsteps so far.
    """

    def __init__(self, design: Design) -> None:
        self._shape = shape = ARRANGEMENTS[design.multipliers]
        self._counter = IterationCounter(design.budget, design.width)
        super().__init__(
            {
                "start": In(1),
                "bits": In(range(design.width + 1)),
                "address": Out(range(shape.depth(design.width))),
                "slot": Out(SLOT),
                "iterations": Out(len(self._counter.count)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.counter = counter = self._counter
        shape, slot = self._shape, self.slot
        reading = Signal()
        first = Signal()
        closing = Signal()
        turn = Signal(range(max(2, shape.turns)))
        # The next matrix is as good as found, and the final pass is as good as written.
        rested, drained = Signal(name="rested"), Signal(name="drained")

        line_bits = LIMB_BITS * shape.lanes
        below = (self.bits - 1 - line_bits) >> line_bits.bit_length() - 1
        last_but_one = delayed(m, "last_but_one", below[: len(self.address)])
        is_last = Signal()
        line_ends = wire(m, "line_ends", reading & (turn == shape.turns - 1))
        pass_ends = wire(m, "pass_ends", line_ends & is_last)
        iterates = wire(m, "iterates", rested & ~counter.exhausted & (pass_ends | ~reading))
        closes = wire(m, "closes", rested & drained & ~closing)
        begins = wire(m, "begins", self.start | iterates | closes)

        with m.If(reading):
            m.d.sync += turn.eq(Mux(line_ends, 0, turn + 1))
        with m.If(line_ends):
            m.d.sync += [
                self.address.eq(Mux(is_last, 0, self.address + 1)),
                reading.eq(~is_last),
                first.eq(0),
            ]
        with m.If(pass_ends | ~reading):
            m.d.sync += is_last.eq(at_most(self.bits, line_bits))
        with m.Elif(line_ends):
            m.d.sync += is_last.eq(self.address == last_but_one)
        with m.If(delayed_by(m, "begun", begins, shape.shortest_pass - 1)):
            m.d.sync += rested.eq(1)
        with m.If(begins):
            m.d.sync += [reading.eq(1), first.eq(1), rested.eq(0)]
        # The closing pass needs the signs two cycles after it begins, and they come with the write.
        ending = pass_ends & counter.exhausted
        with m.If(delayed_by(m, "ended", ending, shape.written - shape.turns - 2)):
            m.d.sync += drained.eq(1)
        with m.If(closes):
            m.d.sync += closing.eq(1)

        m.d.comb += [
            counter.restart.eq(self.start),
            counter.bits.eq(self.bits),
            counter.advance.eq(iterates),
            self.iterations.eq(counter.count),
            slot.valid.eq(reading),
            slot.turn.eq(turn),
            slot.first.eq(first),
            slot.last.eq(is_last & reading),
            slot.final.eq(counter.exhausted & ~closing),
            slot.closing.eq(closing),
        ]
        return m
