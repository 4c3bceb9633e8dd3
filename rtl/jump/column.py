"""One column of the loop's state, and the two rows that give its next value."""

from amaranth.hdl import Cat, Const, Module, Mux, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...model import Design
from ..lib.logic import delayed, wire
from .borrow_save import BorrowSaveFormat
from .multiples import multiples_layout
from .ratio import early_places
from .row import RowProduct
from .terms import jump_layout


class JumpColumn(wiring.Component):
    """Two numbers, which each cycle multiplies by the ``next_jump`` of the cycle before.

    Each is a two's complement word, less a saved borrow where each digit but the first begins.
    K is the number of divsteps in a jump.

    Args:
        number: The format of the two numbers.
        sign: As for :class:`RowProduct`. Unless it is 0, there is an operand and its multiples.

    Ports:
        load: Takes the two starting values. Both rows must give a word of zero, as they do in the
            two cycles after a wipe.
        rest: Keeps every bit of ``first`` in the next cycle, whose row f must be (2^K, 0).
        next_jump: The select lines of the next cycle's matrix.
        start_first: What a load puts in ``first``, unsigned.
        start_second: An unsigned number, which a load puts in ``second`` times 2^K.
        store: Puts ``stored`` in the word of ``first``.
        stored: The result of a core with a built-in modulus, which has no other register for it.
        operand: The number whose multiples make the rows divisible by 2^K.
        next_multiples: The select lines of the next cycle's multiples of the operand.
        first: The entry in row f, straight from its registers.
        second: The entry in row g, with K more places, straight from its registers.
        low_first, low_second: The low K bits of the entry's next value, in binary.
        early_first, early_second: The lowest of those again, for the table of jumps.
    """

    def __init__(self, design: Design, number: BorrowSaveFormat, sign: int) -> None:
        self.design, self.number, self.sign = design, number, sign
        steps = design.steps
        members = {"load": In(1), "rest": In(1), "next_jump": In(jump_layout(steps))}
        for name, extra in (("first", 0), ("second", steps)):
            members[f"start_{name}"] = In(number.width)
            members[name] = Out(number.layout(extra))
            members[f"low_{name}"] = Out(steps)
            if not sign:
                members[f"early_{name}"] = Out(early_places(steps))
        if sign:
            members["next_multiples"] = In(multiples_layout(design))
        if sign and not design.built_in_modulus:
            members["operand"] = In(number.width)
        if design.built_in_modulus and not sign:
            members |= {"store": In(1), "stored": In(design.width)}
        super().__init__(members)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        names = ("first", "second")
        rows = [RowProduct(self.design, self.number, index, self.sign) for index in (0, 1)]
        words = [self._next_word(m, name, row) for name, row in zip(names, rows, strict=True)]
        for index, (name, row) in enumerate(zip(names, rows, strict=True)):
            m.submodules[f"row{index}"] = row
            m.d.comb += [
                row.first.eq(self.first),
                row.second.eq(self.second),
                row.next_first.eq(words[0]),
                row.next_second.eq(words[1]),
                row.next_row.eq(self.next_jump[f"row{index}"]),
                getattr(self, f"low_{name}").eq(row.low),
            ]
            if self.sign:
                m.d.comb += row.next_multiple.eq(self.next_multiples[f"row{index}"])
            else:
                m.d.comb += getattr(self, f"early_{name}").eq(row.early)
            if "operand" in row.signature.members:
                m.d.comb += row.operand.eq(self.operand)
            m.d.sync += getattr(self, name).word.eq(words[index])

        m.d.comb += rows[0].ignore_borrows.eq(self.rest)
        with m.If(~delayed(m, "resting", self.rest)):
            m.d.sync += self.first.borrows.eq(rows[0].result.borrows)
        m.d.sync += self.second.borrows.eq(rows[1].result.borrows)
        with m.If(self.load):
            m.d.sync += [self.first.borrows.eq(0), self.second.borrows.eq(0)]
        return m

    def _next_word(self, m: Module, name: str, row: RowProduct) -> Value:
        """In a load the row's word is zero, so the starting value needs only an OR to join it."""
        result = wire(
            m, f"{name}_result", row.result.word.as_signed(), len(getattr(self, name).word)
        )
        start = Cat(Const(0, row.row * self.design.steps), getattr(self, f"start_{name}"))
        word = result | Mux(self.load, start, 0)
        if name == "first" and "store" in self.signature.members:
            width = len(self.stored)
            word = Cat(Mux(self.store, self.stored, word[:width]), word[width:])
        return wire(m, f"next_{name}", word, len(result))
