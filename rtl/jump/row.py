"""One row of a matrix, applied to a column of wide numbers in one clock."""

from collections.abc import Sequence

from amaranth.hdl import Cat, Const, Module, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from ...model import Design
from ...model.jump import digits
from ..lib.compress import compress
from ..lib.logic import add, copied, one_hot, wire
from .borrow_save import BorrowSaveFormat
from .chains import chain
from .slot import select_term, slices
from .terms import row_layout, slots


class RowProduct(wiring.Component):
    """``result = (p·first + q·second + k·operand) / 2**steps``, where that divides exactly.

    The row (p, q) and k come from the select lines of the cycle before. Each slice of places has
    its own copy of them. The lowest slice is just wide enough for the result's lowest ``steps``
    bits, which have no borrow, so those settle first.

    Args:
        design: Gives the ``steps`` in the matrix, and whether the sums take carry chains.
        number: The format of the entries. ``second`` has ``steps`` extra places.
        row: Which of the matrix's two rows this is.
        sign: 1 to add the multiple of the operand, −1 to subtract it, or 0 if there is none.

    Ports:
        first: The column's entry in row f, as a word less its saved borrows.
        second: The column's entry in row g, as a word less its saved borrows.
        next_row: The next cycle's row (p, q).
        next_row.terms: A line for each term of the next cycle's row: an entry times ±2^i.
        next_row.corrections: What a digit adds for a borrow in the first entry, the second or both.
        operand: The number whose multiple makes the sum divisible.
        next_multiple: A line for each value but zero of each digit of the next cycle's k.
        result: The new entry, as a word less its saved borrows.
    """

    def __init__(self, design: Design, number: BorrowSaveFormat, row: int, sign: int) -> None:
        steps, self.carry_chains = design.steps, design.carry_chains
        self.number, self.steps, self.row, self.sign = number, steps, row, sign
        self._width = number.width + steps
        self._multiples = digits(steps, row) if sign else []
        self._slices = [range(2 * steps), *slices(range(2 * steps, self._width))]
        members = {
            "first": In(number.layout()),
            "second": In(number.layout(steps)),
            "next_row": In(row_layout(steps, row)),
            "result": Out(number.layout()),
        }
        if self._multiples:
            members["operand"] = In(number.width)
            members["next_multiple"] = In(sum(map(len, self._multiples)))
        super().__init__(members)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        copies = copied(m, "row", self.next_row.as_value(), len(self._slices))
        rows = [row_layout(self.steps, self.row)(copy) for copy in copies]
        entries = [self.first.word.as_signed(), self.second.word.as_signed()]
        choices = [
            [(factor, entries[source]) for factor, source in slot]
            for slot in slots(self.steps, self.row)
        ]
        lines = [row.terms for row in rows]
        if self._multiples:
            choices += [[(self.sign * k, self.operand) for k in ks] for ks in self._multiples]
            held = copied(m, "multiple", self.next_multiple, len(self._slices))
            lines = list(map(Cat, lines, held))

        selected, used = [], 0
        for index, terms in enumerate(choices):
            parts = list(zip((copy[used:] for copy in lines), self._slices, strict=True))
            selected.append(select_term(m, f"slot{index}", terms, parts))
            used += len(terms)
        words, ones = map(list, zip(*selected, strict=True))
        words += self._corrections(m, rows, ones.pop())
        if self.carry_chains:
            left, right = self._chain(m, words, ones)
        else:
            left, right, _ = compress(m, words, ones)
        self._divide(m, left, right)
        return m

    def _corrections(self, m: Module, rows: Sequence[data.View], one: Value) -> list[Value]:
        """The words that multiply the borrows by (p, q), with ``one`` in a free lowest place.

        Each digit adds 2^K − p·borrow − q·borrow, which is never negative. The 2^K becomes the
        borrow that the result has there, unless a carry cancels it.
        """
        size = self.steps + 1
        layers: list[list[Value]] = [[] for _ in range(-(-size // self.number.spacing))]
        layers[0].append(one)
        places = self.number.borrow_places
        borrows = zip(places, self.first.borrows, self.second.borrows, strict=True)
        for index, (place, first, second) in enumerate(borrows):
            row = next(r for r, part in zip(rows, self._slices, strict=True) if place < part.stop)
            cases = (first & ~second, ~first & second, first & second, ~first & ~second)
            amounts = (*row.corrections, Const(1 << self.steps))
            correction = one_hot(zip(cases, amounts, strict=True))
            layer = layers[index % len(layers)]
            layer += [Const(0, place - sum(map(len, layer))), correction]
        return [
            wire(m, f"corrections{index}", Cat(layer), self._width)
            for index, layer in enumerate(layers)
        ]

    def _chain(
        self, m: Module, words: Sequence[Value], ones: Sequence[Value]
    ) -> tuple[Value, Value]:
        """Two words with the same sum as ``words`` and the bits ``ones``, from carry chains.

        The look-ahead waits for the lowest slice, which keeps its full adders, as they are quicker.
        The last word has the corrections. ``Design`` ensures gaps in it for the chains' carries.
        """
        low = len(self._slices[0])
        left, right, carries = compress(m, [word[:low] for word in words], ones)
        *terms, corrections = (word[low:] for word in words)
        places = [place - low for place in self.number.borrow_places]
        total, cut_carries = chain(m, terms, carries, places)
        return Cat(left, total), Cat(right, corrections | cut_carries)

    def _divide(self, m: Module, left: Value, right: Value) -> None:
        """Adds the two words digit by digit, above the low places that add up to zero."""
        steps = self.steps
        left, right = wire(m, "left", left), wire(m, "right", right)
        # Those places carry unless both words are zero there, and if they do, the top one shows it.
        carry = left[steps - 1] | right[steps - 1]
        left, right = left[steps:], right[steps:]

        sums = []
        for index, digit in enumerate(self.number.digits):
            first, second = (word[digit.start : digit.stop] for word in (left, right))
            total = first + second if index else add(first, second, carry)
            sums.append(wire(m, f"digit{index}", total))
        m.d.comb += [
            self.result.word.eq(Cat(total[:-1] for total in sums)),
            self.result.borrows.eq(~Cat(total[-1] for total in sums[:-1])),
        ]
