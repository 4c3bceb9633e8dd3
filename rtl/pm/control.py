"""The loop's control: δ, and the select lines for each iteration."""

from amaranth.hdl import Const, Module, Mux, Signal, Value, signed
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from ...model import Design
from ...model.bounds import delta_bits
from ...model.pm import branches
from ..carry_save import CarrySave
from ..logic import delayed, one_hot, wire
from ..shift import GUARD_BITS
from .decision import (
    LowBits,
    decide,
    decision_layout,
    max_shift,
    selects_layout,
    spell_out,
    takes,
)
from .step import Step, needs_triple


class Control(wiring.Component):
    """Drives ``selects`` for one iteration in the cycle after each one in which ``run`` is high.

    It reads the low ``slice_bits`` of the values ``a`` and ``b``, and of coefficients ``u`` and
    ``y`` that move by −k times the odd ``modulus``. ``load`` zeroes δ, and must not come with an
    iteration.

    With precomputed control, a copy of the datapath that is only ``slice_bits`` wide runs beside
    the wide one. Its select lines have almost no load, so it knows the next state's low bits early
    enough to decide on them in the same cycle. The wide selects then come straight from registers.
    """

    def __init__(self, design: Design) -> None:
        self.design = design
        # One shift's worth of bits is dropped, and the next decision reads as many again.
        self.slice_bits = 2 * max_shift(design) + GUARD_BITS
        number = CarrySave.signature(self.slice_bits)
        self.delta = Signal(signed(delta_bits(design)), reset_less=True)
        super().__init__(
            {
                "load": In(1),
                "run": In(1),
                **{name: In(number) for name in "abuy"},
                "modulus": In(self.slice_bits),
                "selects": Out(selects_layout(design)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        design, bits = self.design, max_shift(self.design)
        decision = Signal(decision_layout(design), reset_less=True)
        next_delta = wire(m, "next_delta", self.delta + self._change(decision), len(self.delta))
        m.d.sync += self.delta.eq(Mux(self.load, 0, next_delta))

        def decide_on(rows: list[CarrySave], delta: Value, active: Value) -> data.View:
            a, b, u, y = (row.low(bits) for row in rows)
            return decide(m, design, LowBits(a, b, u, y, self.modulus[:bits], delta[-1]), active)

        a, b, u, y = (CarrySave.at(m, name, getattr(self, name)) for name in "abuy")
        if design.precomputed_control:
            selects = spell_out(m, "slice_selects", design, decision)
            rows = [*self._advance(m, selects, a, b, sign=0), *self._advance(m, selects, u, y, -1)]
            upcoming = decide_on(rows, next_delta, self.run)
            m.d.sync += decision.eq(upcoming)
            lines = spell_out(m, "next_selects", design, upcoming).as_value()
            m.d.comb += self.selects.eq(delayed(m, "held_selects", lines))
        else:
            m.d.comb += decision.eq(
                decide_on([a, b, u, y], self.delta, delayed(m, "active", self.run))
            )
            m.d.comb += self.selects.eq(spell_out(m, "spelled_out", design, decision))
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

    def _advance(
        self, m: Module, selects: data.View, first: CarrySave, second: CarrySave, sign: int
    ) -> list[CarrySave]:
        """A column's slice after this cycle. Only its low ``max_shift`` bits are right."""
        step = Step(self.design, self.slice_bits, sign)
        m.submodules[f"{first.name}{second.name}_slice"] = step
        m.d.comb += [step.selects.eq(selects), first.drive(step.row_a), second.drive(step.row_b)]
        if sign:
            m.d.comb += step.operand.eq(self.modulus)
        if sign and needs_triple(self.design):
            m.d.comb += step.triple.eq(self.modulus + self.modulus.shift_left(1))
        quotient = CarrySave.at(m, "quotient", step.quotient)
        return [
            CarrySave.select(f"next_{row.name}", [(write, quotient), (~write, row)])
            for row, write in ((first, selects.write_a), (second, selects.write_b))
        ]
