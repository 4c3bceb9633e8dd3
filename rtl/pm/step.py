"""The arithmetic of one iteration, for one column of the state."""

from amaranth.hdl import Const, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...model import Design
from ..lib.carry_save import CarrySave
from ..lib.logic import one_hot, wire
from .decision import max_shift, multiples, quotients, selects_layout


class ColumnStep(wiring.Component):
    """``quotient = (source + sign·k·operand) / 2**shift``, with no clock.

    The source is ``row_a``, ``row_b``, their sum or their difference. The numerator must be a
    multiple of ``2**shift``, and leave the shifter its guard bits.

    Args:
        design: Gives the factors, and whether the selects come late.
        width: The bits in each carry-save word.
        sign: 0 for the values a and b, which take no multiple. Otherwise −1 or 1, and there is an
            input ``operand``. With a factor of 8 there is also ``triple``.

    Ports:
        selects: The lines that name the source, the shift and k.
        selects.quotient: One-hot: the source and the shift, together.
        selects.use_a, selects.use_b: High if that row is part of the source.
        selects.subtract: High if the source is row a less row b.
        selects.shift: One-hot: the bits to divide out, from 1 up.
        selects.multiple: A line for each k but zero, from the most negative up.
        selects.write_a, selects.write_b: High if that row takes the quotient. Not read here.
        row_a, row_b: The column's entry in that row, in carry-save form.
        operand: The number whose multiple is added.
        triple: Three times the operand.
        quotient: The new entry, in carry-save form.
    """

    def __init__(self, design: Design, width: int, sign: int = 0) -> None:
        self.design = design
        self.width = width
        self.sign = sign
        number = CarrySave.signature(width)
        members = {"selects": In(selects_layout(design)), "row_a": In(number), "row_b": In(number)}
        if sign:
            members["operand"] = In(width)
        if sign and needs_triple(design):
            members["triple"] = In(width)
        super().__init__({**members, "quotient": Out(number)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        a, b = CarrySave.at(m, "a", self.row_a), CarrySave.at(m, "b", self.row_b)
        multiple = self._multiple(m) if self.sign else None

        def numerator(source: CarrySave) -> CarrySave:
            return source.plus_word(f"{source.name}_aligned", *multiple) if multiple else source

        if self.design.late_selects:
            kinds = quotients(self.design)
            # Each source is built once, for both rows and for all of its shifts.
            sources = dict.fromkeys(source for source, _ in kinds)
            numerators = {source: numerator(source.of(a, b)) for source in sources}
            lines = self.selects.quotient
            options = [numerators[source] >> shift for source, shift in kinds]
        else:
            first = CarrySave.select("first", [(self.selects.use_a, a)])
            second = CarrySave.select("second", [(self.selects.use_b, b)])
            shared = numerator(first.plus_or_minus(second, self.selects.subtract))
            lines = self.selects.shift
            options = [shared >> (index + 1) for index in range(max_shift(self.design))]

        chosen = CarrySave.select("chosen", list(zip(lines, options, strict=True)))
        m.d.comb += chosen.drive(self.quotient)
        return m

    def _multiple(self, m: Module) -> tuple[Signal, Signal]:
        """A word and a pending carry that add up to ``sign·k·operand``."""
        words, carries = [], []
        for line, k in zip(self.selects.multiple, multiples(self.design), strict=True):
            size = self.triple if abs(k) == 3 else self.operand.shift_left(abs(k) // 2)
            size, negative = size[: self.width], self.sign * k < 0
            words.append((line, ~size if negative else size))
            carries.append((line, Const(negative, 1)))
        return wire(m, "multiple", one_hot(words)), wire(m, "multiple_pending", one_hot(carries))


def needs_triple(design: Design) -> bool:
    """Whether k can be ±3, the one multiple that is no shift of the operand."""
    return 3 in multiples(design)
