# amaranth: UnusedElaboratable=no
"""The plus-minus loop: its columns and their control."""

from amaranth.hdl import Const, Module, Mux, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...model import Design
from ...model.pm_sizes import coefficient_bits, value_bits
from ..lib.carry_save import CarrySave
from ..lib.logic import delayed, wire
from ..lib.shift import GUARD_BITS
from .column import PlusMinusColumn
from .control import PlusMinusControl


class PlusMinusLoop(wiring.Component):
    """Holds two rows, a = u·A + m·B and b = y·A + n·B, and steps them once a cycle.

    The outputs come straight from the registers. An inverse-only core keeps no m and n.

    Ports:
        operand_a: A, which must hold still from ``load`` on.
        operand_b: B, which must hold still from ``load`` on.
        load: Sets the first state.
        run: Asks for one iteration, in the next cycle. The first may come ``lead`` cycles after
            ``load``: one, or the latency of the adder that triples an operand.
        load_zero: The engine's wipe, which sets the rows to zero.
        a, b: The row's value, in carry-save form.
        u, y: The row's coefficient of A, in carry-save form.
        m, n: The row's coefficient of B, in carry-save form.
    """

    def __init__(self, design: Design) -> None:
        self.design = design
        self.control = PlusMinusControl(design)
        coefficient_width = coefficient_bits(design) + GUARD_BITS
        #: The columns, by the letters of their two entries.
        self.columns = {
            "ab": PlusMinusColumn(design, value_bits(design) + GUARD_BITS),
            "uy": PlusMinusColumn(design, coefficient_width, sign=-1),
        }
        if not design.inverse_only:
            self.columns["mn"] = PlusMinusColumn(design, coefficient_width, sign=1)
        self.lead = max(1, self.columns["uy"].settling - 1)

        operand = In(design.width)
        members = {"operand_a": operand, "operand_b": operand}
        members |= {name: In(1) for name in ("load", "run", "load_zero")}
        for letters, column in self.columns.items():
            members |= {name: Out(CarrySave.signature(column.step.width)) for name in letters}
        super().__init__(members)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.control = control = self.control
        m.d.comb += [control.load.eq(self.load), control.run.eq(self.run)]

        # What the control reads. Precomputed control keeps its own registers beside the columns'.
        watched, start = {}, self._start(m)
        for letters, column in self.columns.items():
            m.submodules[letters] = column
            m.d.comb += [
                column.selects.eq(control.selects),
                column.load.eq(self.load),
                column.load_zero.eq(self.load_zero),
            ]
            if column.step.sign:
                m.d.comb += column.operand.eq(self.operand_b if letters == "uy" else self.operand_a)
            for name, row in zip(letters, "ab", strict=True):
                first = getattr(column, f"start_{row}")
                m.d.comb += [first.sum.eq(start[name][0]), first.carry.eq(start[name][1])]
                now, upcoming = (
                    CarrySave.at(m, name, getattr(column, f"{when}_{row}"))
                    for when in ("row", "next")
                )
                m.d.comb += now.drive(getattr(self, name))
                watched[name] = upcoming if self.design.precomputed_control else now

        self._feed_control(m, watched)
        return m

    def _start(self, m: Module) -> dict[str, tuple[Value, Value]]:
        """The model's ``start``, as two words for each entry. A + B needs no adder in this form."""
        A, B = self.operand_a, self.operand_b
        A_even, B_even = wire(m, "A_even", ~A[0]), wire(m, "B_even", ~B[0])
        zero, one = Const(0), Const(1)
        return {
            "a": (A, Mux(A_even, B, 0)),
            "u": (one, zero),
            "m": (A_even, zero),
            "b": (B, Mux(B_even, A, 0)),
            "y": (B_even, zero),
            "n": (one, zero),
        }

    def _feed_control(self, m: Module, state: dict[str, CarrySave]) -> None:
        """Gives the control the low bits of the values, and of the column that decides k.

        That is u and y, which move by −k·B. If B is even it is m and n, which move by −k·(−A).
        """
        A, B, bits = self.operand_a, self.operand_b, self.control.window_bits
        rows = {name: state[name].cut(bits) for name in "abuy"}
        modulus = B[:bits]
        if not self.design.inverse_only:
            for usual, other in ("um", "yn"):
                choices = [(B[0], rows[usual]), (~B[0], state[other].cut(bits))]
                rows[usual] = CarrySave.select(f"guide_{usual}", choices)
            modulus = delayed(m, "modulus", Mux(B[0], modulus, (-A[:bits])[:bits]))

        m.d.comb += self.control.modulus.eq(modulus)
        for name, row in rows.items():
            window = row.low(bits)
            if self.design.precomputed_control:
                window = delayed(m, f"{name}_window", window)
            m.d.comb += getattr(self.control, name).eq(window)
