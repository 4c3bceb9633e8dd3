"""One column of the loop's state, and the two rows that give its next value."""

from amaranth.hdl import Cat, Const, Module
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...model import Design
from .borrow_save import BorrowSaveFormat
from .row import RowProduct
from .terms import jump_layout, multiples_layout


class JumpColumn(wiring.Component):
    """Two numbers, which each cycle multiplies by the ``next_jump`` of the cycle before.

    Each is a two's complement word, less a saved borrow where each digit but the first begins.
    K is the number of divsteps in a jump.

    Args:
        number: The format of the two numbers.
        sign: As for :class:`RowProduct`. Unless it is 0, there is an ``operand`` and its multiples.

    Ports:
        load: Takes the two starting values.
        run: Without it ``first`` holds still. On a core with the raw state, so does ``second``.
        next_jump: The select lines of the next cycle's matrix.
        start_first: What a load puts in ``first``, unsigned.
        start_second: An unsigned number, which a load puts in ``second`` times 2^K.
        operand: The number whose multiples make the rows divisible by 2^K.
        next_multiples: The select lines of the next cycle's multiples of the operand.
        first: The entry in row f, straight from its registers.
        second: The entry in row g, with K more places, straight from its registers.
        low_first, low_second: The low K bits of the entry's next value, in binary.
    """

    def __init__(self, design: Design, number: BorrowSaveFormat, sign: int) -> None:
        self.design, self.number, self.sign = design, number, sign
        steps = design.steps
        members = {"load": In(1), "run": In(1), "next_jump": In(jump_layout(steps))}
        for name, extra in (("first", 0), ("second", steps)):
            members[f"start_{name}"] = In(number.width)
            members[name] = Out(number.layout(extra))
            members[f"low_{name}"] = Out(steps)
        if sign:
            members["operand"] = In(number.width)
            members["next_multiples"] = In(multiples_layout(steps))
        super().__init__(members)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        for index, name in enumerate(("first", "second")):
            row = RowProduct(self.design, self.number, index, self.sign)
            m.submodules[f"row{index}"] = row
            m.d.comb += [
                row.first.eq(self.first),
                row.second.eq(self.second),
                row.next_row.eq(self.next_jump[f"row{index}"]),
                getattr(self, f"low_{name}").eq(row.result.word),
            ]
            if "operand" in row.signature.members:
                m.d.comb += row.operand.eq(self.operand)
                m.d.comb += row.next_multiple.eq(self.next_multiples[f"row{index}"])

            word, borrows = getattr(self, name).word, getattr(self, name).borrows
            with m.If(self.load):
                start = Cat(Const(0, index * self.design.steps), getattr(self, f"start_{name}"))
                m.d.sync += [word.eq(start), borrows.eq(0)]
            with m.Elif(self.run if index == 0 or self.design.with_raw_state else 1):
                m.d.sync += [word.eq(row.result.word.as_signed()), borrows.eq(row.result.borrows)]
        return m
