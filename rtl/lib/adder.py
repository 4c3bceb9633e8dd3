"""A binary adder whose carries take several cycles, so that it never sets the clock period."""

from amaranth.hdl import Cat, Module
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from .logic import add, carries_out, delayed, pieces, wire

#: The most places that a carry crosses in one cycle.
SEGMENT_BITS = 16


class SegmentedAdder(wiring.Component):
    """``sum = a + b + carry_in`` modulo ``2**width``, once the inputs are ``latency`` cycles old.

    One cycle finds which segments generate a carry and which propagate one. That leaves the same
    problem with one place per segment, which a narrower adder solves. A second cycle holds the
    carry into each segment. So the latency is 2 up to 272 bits, and 4 up to 4,352.

    Ports:
        a, b: The words to add, which must hold still for the latency.
        carry_in: Added at the lowest place. It must hold still too.
        sum: The total, without the carry out of the top place.
    """

    def __init__(self, width: int) -> None:
        self.latency = self.latency_at(width)
        super().__init__({"a": In(width), "b": In(width), "carry_in": In(1), "sum": Out(width)})

    @classmethod
    def latency_at(cls, width: int) -> int:
        """The latency of an adder of this width."""
        return 0 if width <= SEGMENT_BITS + 1 else 2 + cls.latency_at(-(-width // SEGMENT_BITS))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        if self.latency == 0:
            m.d.comb += self.sum.eq(self.a + self.b + self.carry_in)
            return m

        segments = list(
            zip(pieces(self.a, SEGMENT_BITS), pieces(self.b, SEGMENT_BITS), strict=True)
        )
        generates = delayed(m, "generates", carries_out(m, "carry_out", segments[:-1]))
        propagates = delayed(m, "propagates", Cat((a ^ b).all() for a, b in segments[:-1]))

        m.submodules.across = across = SegmentedAdder(len(segments))
        m.d.comb += [
            across.a.eq(generates),
            across.b.eq(generates | propagates),
            across.carry_in.eq(self.carry_in),
        ]
        carries = delayed(m, "carries", across.sum ^ propagates)

        m.d.comb += self.sum.eq(
            Cat(
                wire(m, f"segment_{index}", add(a, b, carries[index]), len(a))
                for index, (a, b) in enumerate(segments)
            )
        )
        return m
