"""Rows in registers, with a lane for every place."""

from amaranth.hdl import Cat, Module, Mux, Signal

from ...model.poly.rows import step_count
from ..lib.logic import delayed_by, wire
from .lanes import Lanes
from .pivot import Pivot
from .rows import PolyRows


class FlatRows(PolyRows):
    """A whole step in each clock, for the primes whose lanes have no latency.

    A step with factor 0 only shifts the lower row, so the same lanes load and unload it. They also
    scale the result: the last step empties the lower row, and one more adds the upper row to it.
    """

    def elaborate(self, platform: object) -> Module:
        m = Module()
        ring, bits = self.ring, self.ring.bits
        m.submodules.lanes = lanes = Lanes(ring, self.lanes)
        m.submodules.pivot = pivot = Pivot(ring)

        # Each decision is made from the sums, a cycle before its step.
        shifted = wire(m, "shifted", lanes.sums[bits:], len(lanes.sums))
        working = delayed_by(m, "working", pivot.decide, 1)
        swap = delayed_by(m, "swap", pivot.swap, 1)

        left = Signal(range(step_count(ring)), init=step_count(ring) - 1)
        clearing = Signal(init=1)
        closing = Signal()
        scaling = Signal()
        m.d.sync += [clearing.eq(0), closing.eq(left == 1), scaling.eq(closing)]
        with m.If(working & left.any()):
            m.d.sync += left.eq(left - 1)
        with m.If(clearing):
            m.d.sync += self.waiting.eq(1)
        with m.If(self.push & self.last):
            m.d.sync += self.waiting.eq(0)
        with m.If(scaling):
            m.d.sync += self.inverse.valid.eq(1)

        # The wipe before each job loads the first rows.
        upper = Signal(len(lanes.a), init=self.packed(self.first_upper))
        lower = Signal(len(lanes.b), init=self.packed(self.first_lower))
        with m.If(swap):
            m.d.sync += upper.eq(lower)

        # Loading and unloading shift the lower half alone, which has the operand's p places.
        half = bits * ring.degree
        entering = Mux(self.waiting, self.coefficient, shifted[half - bits : half])
        with m.If(working | self.push | (self.inverse.valid & self.inverse.ready)):
            m.d.sync += lower[:half].eq(Cat(shifted[: half - bits], entering))
        with m.If(working):
            m.d.sync += lower[half:].eq(shifted[half:])
        with m.If(closing):
            m.d.sync += lower.eq(lower.init)

        m.d.comb += [
            lanes.next_factor.eq(Mux(pivot.decide, pivot.factor, 0)),
            lanes.a.eq(upper),
            lanes.b.eq(lower),
            pivot.decide.eq((self.push & self.last) | (working & ~scaling)),
            pivot.closing.eq(closing),
            pivot.head.eq(shifted[:bits]),
            self.inverse.payload.eq(lower[:bits]),
            self.invertible.eq(pivot.invertible),
        ]
        return m
