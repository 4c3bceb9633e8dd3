"""A narrow binary copy of the datapath, which runs one cycle ahead of the wide one."""

from amaranth.hdl import Module, Mux
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...model import Design
from ..lib.logic import one_hot, wire
from .decision import decision_layout, max_shift, quotients, takes


class Lookahead(wiring.Component):
    """The low bits that a column will have after this cycle, early in the cycle.

    It reads twice as many bits as an iteration can drop, which leaves enough for the next decision.

    Ports:
        decision: This cycle's iteration.
        decision.active: High if there is an iteration. Otherwise nothing moves.
        decision.use_a, decision.use_b: High if that row is part of the source.
        decision.subtract: High if the source is row a less row b.
        decision.shift: How many bits the iteration drops.
        decision.into_b: High if it writes row b, and low for row a.
        decision.multiple: A line for each k but zero. It is not read, since ``offset`` has k.
        row_a, row_b: The low bits that the entry has now, in binary.
        offset: Added to the source before the shift. The values take none, and leave it at zero.
        next_a, next_b: The low bits that the entry has in the next cycle.
    """

    def __init__(self, design: Design) -> None:
        self.design = design
        bits = max_shift(design)
        super().__init__(
            {
                "decision": In(decision_layout(design)),
                **{name: In(2 * bits) for name in ("row_a", "row_b", "offset")},
                **{name: Out(bits) for name in ("next_a", "next_b")},
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        decision, kinds = self.decision, quotients(self.design)
        numerators = {
            source: wire(m, source.name.lower(), source.of(self.row_a, self.row_b) + self.offset)
            for source in dict.fromkeys(source for source, _ in kinds)
        }
        options = (
            (takes(decision, source, shift), numerators[source][shift:][: len(self.next_a)])
            for source, shift in kinds
        )
        quotient = wire(m, "quotient", one_hot(options))
        m.d.comb += [
            self.next_a.eq(Mux(decision.active & ~decision.into_b, quotient, self.row_a)),
            self.next_b.eq(Mux(decision.active & decision.into_b, quotient, self.row_b)),
        ]
        return m
