"""The passes of a job. Nothing here sees an operand, which is why the time is constant."""

from amaranth.hdl import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from ...model import Design
from ..gcd.operands import job_bits
from ..lib.logic import delayed, latched, wire
from .serial import BEAT, DigitFormat

#: A job's phases in order, with a flip-flop for each.
#:
#: ========  ==============  ====================================================================
#: setup     one pass        Checks the operands, and makes the first two rows
#: iterate   2·bits passes   The loop
#: test      one pass        Finds the status, and clears the halved row's coefficients
#: double    bits passes     x ← 2x ± B, only for Montgomery form
#: fold      one pass        x ← x ± B, towards zero, which takes it from [−B, B] to [−B, B)
#: reduce    one pass        x ← x + B if it is negative, or zero if the job is flagged
#: ========  ==============  ====================================================================
PHASE = data.StructLayout(
    dict.fromkeys(("idle", "setup", "iterate", "test", "double", "fold", "reduce", "done"), 1)
)

#: Where a job stands. It is ``running`` in every phase but the first and the last.
TIMING = data.StructLayout({"phase": PHASE, "running": 1, "beat": BEAT})

#: The phases that take one pass each.
SINGLE_PASSES = 4


class PassSequencer(wiring.Component):
    """Goes through a job's phases once. Each but the first and the last is made of whole passes.

    Ports:
        operand_bits: The request's width, or 0 for the core's. It is read while the core is idle.
        montgomery: High to add the doublings for Montgomery form. It is read while idle too.
        finishing: High in the cycle before the last phase.
        timing: Where the job stands.
        timing.phase.idle: High up to and in the cycle that takes the request.
        timing.phase.setup: The pass that checks the operands, and makes the first two rows.
        timing.phase.iterate: The loop's passes, two for each bit of the job's width.
        timing.phase.test: The pass that finds the status, and clears the halved coefficients.
        timing.phase.double: The passes that double x modulo B, one for each bit of the width.
        timing.phase.fold: The pass that takes x from [−B, B] to [−B, B).
        timing.phase.reduce: The pass that adds B to a negative x, or zeroes a flagged job's.
        timing.phase.done: High once the result is there.
        timing.running: High in every phase but the first and the last.
        timing.beat.first: Marks the cycle with a number's lowest digit.
        timing.beat.last: Marks the cycle with its highest digit.
        iterations: The job's count.
        beyond: During setup, the places of the current digit that lie outside the job's width.
    """

    def __init__(self, design: Design) -> None:
        self.design = design
        self.number = DigitFormat.of(design)
        self.budget = design.budget
        assert (self.budget.cost, self.budget.slack) == (1, 0)
        super().__init__(
            {
                "operand_bits": In(range(design.width + 1)),
                "montgomery": In(1),
                "finishing": Out(1),
                "timing": Out(TIMING),
                "iterations": Out(range(self.budget.iterations(design.width) + 1)),
                "beyond": Out(self.number.digit_bits),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        phase = Signal(PHASE, init={"idle": 1})
        running = Signal()
        montgomery = latched(m, "doubles", self.montgomery, phase.idle)
        m.d.comb += [self.timing.phase.eq(phase), self.timing.running.eq(running)]

        last = self._count_digits(m)
        last_of_all = last & self._count_passes(m)
        for source, condition, target in (
            (phase.idle, 1, phase.setup),
            (phase.setup, last, phase.iterate),
            (phase.iterate, last_of_all, phase.test),
            (phase.test, last & montgomery, phase.double),
            (phase.test, last & ~montgomery, phase.fold),
            (phase.double, last_of_all, phase.fold),
            (phase.fold, last, phase.reduce),
            (phase.reduce, last, phase.done),
        ):
            with m.If(source & condition):
                m.d.sync += [source.eq(0), target.eq(1)]
        m.d.comb += self.finishing.eq(phase.reduce & last)
        m.d.sync += running.eq(phase.idle | (running & ~self.finishing))
        return m

    def _count_digits(self, m: Module) -> Value:
        """Drives the beat, and returns whether this is a pass's last cycle."""
        beat = self.timing.beat
        index = Signal(range(self.number.digits), reset_less=True)
        restart = beat.last | ~self.timing.running
        m.d.sync += index.eq(Mux(restart, 0, index + 1))
        m.d.comb += [
            beat.first.eq(delayed(m, "first", restart)),
            beat.last.eq(index == self.number.digits - 1),
        ]
        return beat.last

    def _count_passes(self, m: Module) -> Value:
        """Returns whether this is the last pass of the loop, or of the doublings."""
        width, phase, last = self.design.width, self.timing.phase, self.timing.beat.last
        asked = wire(m, "asked", job_bits(self.design, self.operand_bits))
        bits = Signal(range(width + 1), reset_less=True)
        m.d.comb += self.iterations.eq(bits * self.budget.unit)

        # During setup this counts the job's places that are still to come, and later its passes.
        left = Signal(range(-self.number.bits, self.budget.iterations(width) + 1), reset_less=True)
        with m.If(phase.idle):
            m.d.sync += [bits.eq(asked), left.eq(asked)]
        with m.Elif(phase.setup & last):
            m.d.sync += left.eq(self.iterations)
        with m.Elif(phase.test):
            m.d.sync += left.eq(bits)
        with m.Else():
            m.d.sync += left.eq(left - Mux(phase.setup, self.number.digit_bits, last))
        m.d.comb += self.beyond.eq(Cat(left <= place for place in range(len(self.beyond))))
        return left == 1
