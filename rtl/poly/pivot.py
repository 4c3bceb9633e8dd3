"""A divstep's decision, from the head of the lower row."""

from amaranth.hdl import Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...model.poly import Ring
from ..lib.logic import delayed_by, wire
from ..lib.rom import rom
from .lanes import Lanes


class Pivot(wiring.Component):
    """Gives each step its ``factor`` and ``swap``. A reset starts a job.

    The pivot is the head of the upper row.

    Ports:
        decide: Asks for a decision on ``head``.
        closing: Marks the decision after the last step, whose factor scales the result.
        head: The leading coefficient of the lower row.
        decided: Marks the answer, which follows ``decide`` after the lanes' latency.
        factor: With ``decided``, −head / pivot, or 1 / pivot for the closing decision.
        swap: With ``decided``, high if the lower row is to become the upper one.
        invertible: By the closing decision, high if the GCD is a constant.
    """

    def __init__(self, ring: Ring, first_delta: int = 1) -> None:
        self.ring, self._first_delta = ring, first_delta
        super().__init__(
            {
                "decide": In(1),
                "closing": In(1),
                "head": In(ring.bits),
                "decided": Out(1),
                "factor": Out(ring.bits),
                "swap": Out(1),
                "invertible": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        ring = self.ring
        m.submodules.lane = lane = Lanes(ring, 1)

        # Negated, so that its sign bit says that delta > 0.
        minus_delta = Signal(range(-2 * ring.degree, 2 * ring.degree), init=-self._first_delta)
        stepping = wire(m, "stepping", self.decide & ~self.closing)
        swapping = wire(m, "swapping", stepping & minus_delta[-1] & self.head.any())
        with m.If(stepping):
            m.d.sync += minus_delta.eq(Mux(swapping, ~minus_delta, minus_delta - 1))

        m.d.comb += [
            lane.next_factor.eq(self._minus_reciprocal(m, swapping)),
            lane.a.eq(Mux(self.closing, ring.prime - 1, self.head)),
            self.factor.eq(lane.sums),
            self.decided.eq(delayed_by(m, "decided", self.decide, lane.latency)),
            self.swap.eq(delayed_by(m, "swap", swapping, lane.latency)),
            self.invertible.eq(minus_delta == 0),
        ]
        return m

    def _minus_reciprocal(self, m: Module, swapping: Value) -> Value:
        """The next −1 / pivot. The monic modulus makes the first pivot 1, and a swap the head."""
        q = self.ring.prime
        if q <= 3:
            # Each unit is its own reciprocal, and its bits in reverse are its negative.
            held = Signal(self.ring.bits, name="minus_reciprocal", init=q - 1)
            coming = Mux(swapping, Cat(reversed(self.head)), held)
            m.d.sync += held.eq(coming)
            return coming

        entries = [0, *(pow(-unit, -1, q) for unit in range(1, q))]
        fresh = Signal(init=1)
        m.d.sync += fresh.eq(0)
        return rom(m, "minus_reciprocal", entries, Mux(fresh, 1, self.head), fresh | swapping)
