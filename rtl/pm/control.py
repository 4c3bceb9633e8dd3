"""The loop's control: δ, and the select lines for each iteration."""

from amaranth.hdl import Const, Module, Mux, Signal, Value, signed
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from ...model import Design
from ...model.pm import branches
from ...model.pm_sizes import delta_bits
from ..lib.logic import delayed, one_hot, wire
from .decision import (
    LowBits,
    decide,
    decision_layout,
    max_shift,
    multiples,
    selects_layout,
    spell_out,
    takes,
)
from .lookahead import Lookahead


class PlusMinusControl(wiring.Component):
    """Keeps δ, and decides each iteration from the low bits of the state, in binary.

    With precomputed control, a look-ahead finds the next state's low bits early enough to decide
    on them in the same cycle. The wide selects then come straight from registers.

    Ports:
        load: Zeroes δ. It must not come with an iteration.
        run: Asks for one iteration, in the next cycle.
        a, b: The low bits of the two values.
        u, y: The low bits of their coefficients, which move by −k times the modulus.
        modulus: The low bits of that modulus, which is odd.
        selects: The lines that steer this cycle's iteration.
        selects.quotient: One-hot: the source and the shift, together.
        selects.use_a, selects.use_b: High if that row is part of the source.
        selects.subtract: High if the source is row a less row b.
        selects.shift: One-hot: the bits to divide out, from 1 up.
        selects.multiple: A line for each k but zero, from the most negative up.
        selects.write_a, selects.write_b: High if the iteration writes that row.
    """

    def __init__(self, design: Design) -> None:
        self.design = design
        self.window_bits = max_shift(design) * (2 if design.precomputed_control else 1)
        self.delta = Signal(signed(delta_bits(design)), reset_less=True)
        super().__init__(
            {
                "load": In(1),
                "run": In(1),
                **{name: In(self.window_bits) for name in ("a", "b", "u", "y", "modulus")},
                "selects": Out(selects_layout(design)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        design = self.design
        decision = Signal(decision_layout(design), reset_less=True)
        next_delta = wire(m, "next_delta", self.delta + self._change(decision), len(self.delta))
        m.d.sync += self.delta.eq(Mux(self.load, 0, next_delta))

        if not design.precomputed_control:
            low = LowBits(self.a, self.b, self.u, self.y, self.modulus, self.delta[-1])
            m.d.comb += decision.eq(decide(m, design, low, delayed(m, "active", self.run)))
            m.d.comb += self.selects.eq(spell_out(m, "spelled_out", design, decision))
            return m

        m.submodules.values = values = Lookahead(design)
        m.submodules.coefficients = coefficients = Lookahead(design)
        for ahead, rows in ((values, (self.a, self.b)), (coefficients, (self.u, self.y))):
            m.d.comb += [
                ahead.decision.eq(decision),
                ahead.row_a.eq(rows[0]),
                ahead.row_b.eq(rows[1]),
            ]
        low = LowBits(
            *(values.next_a, values.next_b, coefficients.next_a, coefficients.next_b),
            modulus=self.modulus[: max_shift(design)],
            delta_negative=next_delta[-1],
        )
        upcoming = decide(m, design, low, self.run)
        lines = spell_out(m, "next_selects", design, upcoming)
        offset = one_hot(
            (line, (-k * self.modulus)[: self.window_bits])
            for line, k in zip(upcoming.multiple, multiples(design), strict=True)
        )
        m.d.sync += decision.eq(upcoming)
        m.d.comb += [
            coefficients.offset.eq(delayed(m, "offset", offset)),
            self.selects.eq(delayed(m, "held_selects", lines.as_value())),
        ]
        return m

    def _change(self, decision: data.View) -> Value:
        """What ``decision`` adds to δ."""
        return one_hot(
            (
                decision.active
                & takes(decision, branch.source, branch.shift)
                & (decision.into_b == branch.into_b),
                Const(branch.delta_change, signed(3)),
            )
            for branch in branches(self.design.even, self.design.odd)
        )
