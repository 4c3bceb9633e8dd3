"""The pipeline that a pass takes each line through, from the RAM and back."""

from collections.abc import Sequence

from amaranth.hdl import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from ...model import Design
from ...model.limb.schedule import ARRANGEMENTS, FETCHED, LIMB_BITS
from ..lib.logic import delayed, delayed_by, latched, wire
from .divsteps import MatrixFinder
from .formats import MATRIX, SLOT, numbers_layout
from .row import MatrixRow
from .verdict import LimbVerdict

# The closing pass's multiples, in units of 2^16, for f, g, d and e. They make d and e the two
# values of x that can lie in [0, m): x − m and x, or else x + m and x + 2m.
_MORE, _MORE_IF_NEGATIVE = (0, 0, 1, 0), (0, 0, -1, -2)


class LimbLoop(wiring.Component):
    """Applies each pass's matrix to f, g, d and e, and meanwhile finds the next one.

    The four numbers are shared out among four, two or one rows of multipliers, in that order. A
    row that has several takes them in turns.

    Ports:
        slot: What is known of the line whose address the RAM has.
        stored: A cycle later, that line of each number.
        modulus: That line of the modulus, a cycle before the rows have their sums.
        reciprocal: The modulus's inverse modulo 2^16, by the second pass.
        writing: The next edge is to store ``numbers`` at ``address``.
        address: The line to write.
        numbers: That line of each new number. Before the first pass they are zero.
        finished: The next edge stores the closing pass's last line.
        unfinished: From two cycles after that, whether g was not zero.
        no_inverse: Likewise, whether f was not 1 or −1.
        takes_e: Likewise, whether the inverse is in e, and not in d.
    """

    def __init__(self, design: Design) -> None:
        self._width, self._shape = design.width, ARRANGEMENTS[design.multipliers]
        numbers = numbers_layout(self._shape)
        flags = ("writing", "finished", "unfinished", "no_inverse", "takes_e")
        super().__init__(
            {
                "slot": In(SLOT),
                "stored": In(numbers),
                "modulus": In(LIMB_BITS * self._shape.lanes),
                "reciprocal": In(LIMB_BITS),
                "address": Out(range(self._shape.depth(design.width))),
                "numbers": Out(numbers),
                **{name: Out(1) for name in flags},
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        shape = self._shape
        m.submodules.finder = finder = MatrixFinder(self._width)
        m.submodules.verdict = verdict = LimbVerdict(shape)
        rows = [MatrixRow(shape, with_modulus=name not in ("f", "g")) for name in shape.rows]
        for name, row in zip(shape.rows, rows, strict=True):
            m.submodules[f"row_{name}"] = row

        slots = [self.slot]
        for cycle in range(1, shape.written + 1):
            slots.append(Signal(SLOT, name=f"slot{cycle}"))
            m.d.sync += slots[-1].eq(slots[-2])

        self._feed(m, rows, slots, self._matrix(m, finder, verdict, slots))
        self._feed_modulus(m, rows, slots, verdict)
        f, g = self._gather(m, "lowest", [row.lowest for row in rows], 2)
        m.d.comb += [
            finder.load.eq(delayed(m, "lowest_known", _begins(slots[shape.lowest_known - 1]))),
            finder.f.eq(f),
            finder.g.eq(g),
        ]
        self._write(m, rows, slots, verdict)
        return m

    def _matrix(
        self, m: Module, finder: MatrixFinder, verdict: LimbVerdict, slots: Sequence[data.View]
    ) -> data.View:
        """The matrix of the line that has been fetched, in a pass's first cycle at least."""
        found = finder.matrix.as_value()
        if (needed := self._shape.matrix_needed) < FETCHED:
            found = latched(m, "found", found, _begins(slots[needed]))
        matrix = Signal(MATRIX)
        m.d.comb += matrix.eq(found)
        # With g at zero the steps have found (2^16, 0) and (0, 1). Both rows become (±2^16, 0).
        with m.If(slots[FETCHED].closing):
            m.d.comb += [
                matrix.u[-1].eq(verdict.f_is_negative),
                matrix.q[LIMB_BITS:].eq(Cat(1, verdict.f_is_negative)),
                matrix.r[0].eq(0),
            ]
        return matrix

    def _feed(
        self, m: Module, rows: Sequence[MatrixRow], slots: Sequence[data.View], matrix: data.View
    ) -> None:
        """A RAM's answer is slow, so it goes straight into a register."""
        fetched, slot = Signal.like(self.stored, name="fetched"), slots[FETCHED]
        m.d.sync += fetched.eq(Mux(slots[FETCHED - 1].valid, self.stored, 0))
        inputs = {
            "p": [matrix.u, matrix.q] * 2,
            "q": [matrix.v, matrix.r] * 2,
            "x": [fetched.f] * 2 + [fetched.d] * 2,
            "y": [fetched.g] * 2 + [fetched.e] * 2,
        }
        for index, row in enumerate(rows):
            for name, values in inputs.items():
                m.d.comb += getattr(row, name).eq(_in_turn(values[index :: len(rows)], slot.turn))
            m.d.comb += [
                row.load.eq(1 if len(rows) == 1 else _begins(slot)),
                row.first.eq(slot.first),
                row.continuing.eq(slot.valid & ~slot.first),
            ]

    def _feed_modulus(
        self, m: Module, rows: Sequence[MatrixRow], slots: Sequence[data.View], verdict: LimbVerdict
    ) -> None:
        before = slots[self._shape.summed - 1]
        modulus = delayed(m, "fetched_modulus", Mux(before.valid, self.modulus, 0))
        more = [
            Mux(verdict.x_is_negative, Const(negative % 4, 2), Const(other, 2))
            for other, negative in zip(_MORE, _MORE_IF_NEGATIVE, strict=True)
        ]
        for index, row in list(enumerate(rows))[-2:]:
            own = _in_turn(more[index :: len(rows)], before.turn)
            m.d.comb += [
                row.modulus.eq(modulus),
                row.reciprocal.eq(self.reciprocal),
                row.more.eq(delayed(m, f"more{index}", Mux(before.closing, own, 0))),
            ]

    def _gather(self, m: Module, name: str, outputs: Sequence[Value], count: int) -> list[Value]:
        """What the rows' ``outputs`` give for the first ``count`` numbers, at the last's turn."""
        rows = len(outputs)
        return [
            delayed_by(m, f"{name}_{number}", outputs[at % rows], (count - 1) // rows - at // rows)
            for at, number in enumerate("fgde"[:count])
        ]

    def _write(
        self, m: Module, rows: Sequence[MatrixRow], slots: Sequence[data.View], verdict: LimbVerdict
    ) -> None:
        lines = [
            delayed_by(m, f"early{index}", row.line, rows[-1].latency - row.latency)
            for index, row in enumerate(rows)
        ]
        m.d.comb += self.numbers.eq(Cat(self._gather(m, "line", lines, 4)))

        slot = slots[self._shape.written]
        writing = wire(m, "due", slot.valid & (slot.turn == 0))
        with m.If(writing):
            m.d.sync += self.address.eq(Mux(slot.last, 0, self.address + 1))
        m.d.comb += [
            self.writing.eq(writing),
            self.finished.eq(writing & slot.last & slot.closing),
            verdict.numbers.eq(self.numbers),
            verdict.first.eq(slot.first),
            verdict.in_final.eq(writing & slot.final),
            verdict.in_closing.eq(writing & slot.closing),
            self.unfinished.eq(verdict.unfinished),
            self.no_inverse.eq(verdict.no_inverse),
            self.takes_e.eq(verdict.takes_e),
        ]


def _begins(slot: data.View) -> Value:
    """Whether ``slot`` is a pass's very first."""
    return slot.first & (slot.turn == 0)


def _in_turn(values: Sequence[Value], turn: Value) -> Value:
    """The one of one, two or four ``values`` whose ``turn`` it is."""
    if len(values) == 1:
        return values[0]
    return Mux(turn[0], _in_turn(values[1::2], turn[1:]), _in_turn(values[::2], turn[1:]))
