"""A narrow binary copy of the datapath, which runs one cycle ahead of the wide one."""

from amaranth.hdl import Module, Mux
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...model import Design
from ..lib.logic import one_hot, wire
from .decision import decision_layout, max_shift, quotients, takes


class Lookahead(wiring.Component):
    """The low bits that a column will have after this cycle, early in the cycle.

    ``row_a`` and ``row_b`` are the low ``2·max_shift`` bits that it has now. The ``decision``
    adds ``offset`` and drops up to ``max_shift`` bits, which leaves as many for the next decision.
    The values take no offset, and leave that input at zero.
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
