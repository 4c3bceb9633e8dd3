# amaranth: UnusedElaboratable=no
"""One column of the state: an entry of row a, and the entry below it in row b."""

from amaranth.hdl import Module
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...model import Design
from ..lib.adder import SegmentedAdder
from ..lib.carry_save import CarrySave
from ..lib.logic import delayed
from .decision import selects_layout
from .step import ColumnStep, needs_triple


class PlusMinusColumn(wiring.Component):
    """Two carry-save registers, and the arithmetic that writes to one in each cycle.

    The engine's ``wipe`` clears the rows in any case. Here it also acts as a load of zero, so
    that synthesis can leave out the gate that it would put before each flip-flop.

    Ports:
        selects: What this cycle's iteration computes, and which row it writes.
        load: Sets the rows to ``start_a`` and ``start_b``. It must not come with a write.
        load_zero: The engine's wipe. It sets both rows to zero, whatever else is asked.
        start_a, start_b: The entry's first value, in carry-save form.
        operand: The number whose multiples a column of coefficients takes. If it is tripled, it
            must be ``settling`` cycles old at the first write: one more than the adder's latency.
        row_a, row_b: The entry in carry-save form, straight from its registers.
        next_a, next_b: What the entry will be in the next cycle, but for a wipe.
    """

    def __init__(self, design: Design, width: int, sign: int = 0) -> None:
        self.step = ColumnStep(design, width, sign)
        self._tripler = SegmentedAdder(design.width + 2) if sign and needs_triple(design) else None
        self.settling = self._tripler.latency + 1 if self._tripler else 0
        number = CarrySave.signature(width)
        super().__init__(
            {
                "selects": In(selects_layout(design)),
                "load": In(1),
                "load_zero": In(1),
                "start_a": In(number),
                "start_b": In(number),
                **({"operand": In(design.width)} if sign else {}),
                **{name: Out(number) for name in ("row_a", "row_b", "next_a", "next_b")},
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.step = step = self.step
        m.d.comb += step.selects.eq(self.selects)
        if step.sign:
            m.d.comb += step.operand.eq(self.operand)
        if tripler := self._tripler:
            m.submodules.tripler = tripler
            m.d.comb += [tripler.a.eq(self.operand), tripler.b.eq(self.operand.shift_left(1))]
            m.d.comb += step.triple.eq(delayed(m, "triple", tripler.sum))

        quotient = CarrySave.at(m, "quotient", step.quotient)
        for name in "ab":
            row = CarrySave.signal(m, name, step.width)
            upcoming = CarrySave.at(m, f"next_{name}", getattr(self, f"next_{name}"))
            start = CarrySave.at(m, "start", getattr(self, f"start_{name}"))
            write = self.selects[f"write_{name}"]
            with m.If(write):
                m.d.comb += upcoming.eq(quotient)
            with m.Elif(self.load):
                m.d.comb += upcoming.eq(start)
            with m.Else():
                m.d.comb += upcoming.eq(row)

            with m.If(write & ~self.load_zero):
                m.d.sync += row.eq(quotient)
            with m.Elif(self.load | self.load_zero):
                m.d.sync += row.eq(CarrySave.select(f"loaded_{name}", [(~self.load_zero, start)]))
            m.d.comb += [row.drive(getattr(unit, f"row_{name}")) for unit in (self, step)]
        return m
