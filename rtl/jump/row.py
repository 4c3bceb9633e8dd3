"""One row of a matrix, applied to a column of wide numbers in one clock."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from operator import or_

from amaranth.hdl import Cat, Const, Module, Mux, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...model import Design
from ...model.jump import goes_downward
from ..lib.compress import compress
from ..lib.logic import copied, one_hot, pieces, wire
from ..lib.products import sum_of_products
from .borrow_save import BorrowSaveFormat
from .chains import chain
from .digit_adders import add_digits, add_digits_quickly
from .multiples import clearing_digits, multiple_slots
from .ratio import early_places
from .slot import Slot, SlotChoice, slices, triples
from .sparse import compress_sparse, zero_runs
from .terms import row_layout, slots, spare_slot

# The most loads on one copy of a select line.
_LOADS = 40

# From this many steps on, the look-ahead sets the period by far, and the wide words have time for
# more loads.
_MANY_STEPS, _MORE_LOADS = 5, 128


class RowProduct(wiring.Component):
    """``result = (p·first + q·second + k·operand) / 2**steps``, where that divides exactly.

    The row (p, q) and k come from the select lines of the cycle before. Each slice of places has
    its own copy of them. The lowest slice is just wide enough for the result's lowest K bits. Its
    terms are selected before their registers, so that those bits settle first.

    Args:
        design: Gives the ``steps`` in the matrix, and whether the sums take carry chains.
        number: The format of the entries. ``second`` has ``steps`` extra places.
        row: Which of the matrix's two rows this is.
        sign: 1 to add the multiple of the operand, −1 to subtract it, or 0 if there is none.

    Ports:
        first: The column's entry in row f, as a word less its saved borrows.
        second: The column's entry in row g, as a word less its saved borrows.
        next_first, next_second: The lowest bits of the entry's word in the next cycle.
        next_row: The next cycle's row (p, q).
        next_row.terms: A line for each term of the next cycle's row: an entry times ±2^i.
        next_row.corrections: What a digit adds for a borrow in the first entry, the second or both.
        ignore_borrows: Leaves them out in the next cycle, so that the row (2^K, 0) copies a word.
        operand: The number whose multiple makes the sum divisible.
        next_multiple: A line for each multiple that a multiplexer can give in the next cycle.
        result: The new entry, as a word less its saved borrows.
        low: The result's lowest K bits, which have no borrow.
        early: The lowest of those again. Above 3 steps they have their own registers and adders.
    """

    def __init__(self, design: Design, number: BorrowSaveFormat, row: int, sign: int) -> None:
        self.design, self.number, self.row, self.sign = design, number, row, sign
        self._steps = steps = design.steps
        self._width = number.width + steps
        self._low = min(2 * steps, number.borrow_places[0])
        self._multiples = multiple_slots(design, row) if sign else []
        self._downward = bool(sign) and goes_downward(design)
        members = {
            "first": In(number.layout()),
            "second": In(number.layout(steps)),
            "next_first": In(self._low),
            "next_second": In(self._low),
            "next_row": In(row_layout(steps, row)),
            "ignore_borrows": In(1),
            "result": Out(number.layout()),
            "low": Out(steps),
        }
        if not sign:
            members["early"] = Out(early_places(steps))
        else:
            members["next_multiple"] = In(sum(map(len, self._multiples)))
            if not design.built_in_modulus:
                members["operand"] = In(number.width)
        super().__init__(members)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        row = self._slots()
        *lowest, carries = self._add_lowest(m, "low", row, self._low)
        upper = self._add_upper(m, row, carries)
        left, right = (
            wire(m, name, Cat(parts))
            for name, *parts in zip(("left", "right"), lowest, upper, strict=True)
        )
        self._divide(m, left, right)
        if self.design.carry_chains:
            m.d.comb += self.low.eq(self._quotient(m, "low", left, right, self._steps))
        else:
            m.d.comb += self.low.eq(self.result.word)
        if not self.sign:
            is_whole = len(self.early) == self._steps
            m.d.comb += self.early.eq(self.low if is_whole else self._early(m, row))
        return m

    def _slots(self) -> list[Slot]:
        """The slots of the matrix's terms, and then those of the multiples."""
        terms, multiples = self._term_choices(), self._multiple_choices()
        if self._downward and self.row == 0 and (spare := spare_slot(self._steps)) is not None:
            # The reducer's moves are not sparse. In a slot that is then idle, they need no adder.
            terms[spare] += multiples.pop(0)

        loads = _MORE_LOADS if self._steps >= _MANY_STEPS else _LOADS
        row = [
            Slot(
                f"slot{index}", choices, loads, triples(choices) if self.design.carry_chains else ()
            )
            for index, choices in enumerate(terms + multiples)
        ]
        if self._downward and any(clearing_digits(self.design, self.row)):
            # Each place is a small function of k's bits, and few places differ.
            row[-1] = replace(row[-1], loads=self._width, packed=[range(len(row[-1].choices))])
        return row

    def _term_choices(self) -> list[list[SlotChoice]]:
        now = (self.first.word.as_signed(), self.second.word.as_signed())
        early, lines = (self.next_first, self.next_second), iter(self.next_row.terms)
        return [
            [SlotChoice(factor, now[source], early[source], next(lines)) for factor, source in slot]
            for slot in slots(self._steps, self.row)
        ]

    def _multiple_choices(self) -> list[list[SlotChoice]]:
        """The operand holds still, so it is its own next value."""
        lines = iter(self.next_multiple if self.sign else ())
        return [
            [
                SlotChoice(factor, number, number, next(lines))
                for factor, number in map(self._multiple, slot)
            ]
            for slot in self._multiples
        ]

    def _multiple(self, k: int) -> tuple[int, Value]:
        """k times the operand, as ± a power of two and the number that it multiplies."""
        if modulus := self.design.built_in_modulus:
            return k & -k, Const(k // (k & -k) * modulus % (1 << self._width), self._width)
        return self.sign * k, self.operand

    def _add_lowest(
        self, m: Module, name: str, row: Sequence[Slot], width: int
    ) -> tuple[Value, Value, list[Value]]:
        """The lowest places of the slots as two words, and the carries out of those places.

        The look-ahead waits for these, so they have full adders on an FPGA too. One of the bits
        that complete the negations is left out, as dividing rounds up. That often saves an adder.
        """
        selected = [slot.lowest(m, name, width) for slot in row]
        words = [word for word, _ in selected]
        ones = [one for _, one in selected if one is not None][1:]
        while len(words) - 2 < len(ones):
            words.append(Cat(ones.pop() if ones else Const(0, 1), Const(0, width - 1)))
        return compress(m, words, ones, prefix=f"{name}_adder")

    def _add_upper(self, m: Module, row: Sequence[Slot], carries: list[Value]) -> Sequence[Value]:
        """The other places of the slots, the ``carries`` and the corrections, as two words."""
        words = [slot.upper(m, range(self._low, self._width)) for slot in row]
        corrections = [word[self._low :] for word in self._corrections(m)]
        if self.design.carry_chains:
            places = [place - self._low for place in self.number.borrow_places]
            total, cut_carries = chain(
                m, words, [len(slot.choices) for slot in row], carries, places
            )
            # `Design` ensures that the corrections are one word, with gaps for the chains' carries.
            return total, corrections[0] | cut_carries
        # In XOR gates: a large multiplexer has one level more.
        delays = [len(slot.choices) > 4 for slot in row] + [2] * len(corrections)
        runs = self._zero_runs(row[-1]) if self._downward else []
        return compress_sparse(m, words + corrections, carries[::-1], delays, len(row) - 1, runs)

    def _zero_runs(self, slot: Slot) -> list[range]:
        """The upper places where a slot of constants gives zero, from a gap in the corrections."""
        used = reduce(or_, (each.factor * Const.cast(each.number).value for each in slot.choices))
        ones = (1 << self._steps + self.row) - 1
        taken = reduce(or_, (ones << place for place in self._correction_places()))
        return zero_runs(self._width - self._low, used >> self._low, taken >> self._low)

    def _correction_places(self) -> list[int]:
        """The lowest place of each digit's correction. Row 0 is even."""
        return [place + 1 - self.row for place in self.number.borrow_places]

    def _corrections(self, m: Module) -> list[Value]:
        """The words that multiply the borrows by (p, q).

        Each digit adds 2^K − p·borrow − q·borrow, which is never negative. The 2^K becomes the
        borrow that the result has there, unless a carry cancels it.
        """
        size, places = self._steps + self.row, self._correction_places()
        shares = slices(range(len(places)), _LOADS)
        lines = Mux(self.ignore_borrows, 0, Cat(self.next_row.corrections, Const(1, 1)))
        layers: list[list[Value]] = [[] for _ in range(-(-size // self.number.spacing))]
        filled = [0] * len(layers)  # Amaranth is slow to find a width, so each is found once.
        for share, held in zip(shares, copied(m, "corrections", lines, len(shares)), strict=True):
            amounts = (*pieces(held[:-1], size), held[-1].shift_left(size - 1))
            for index in share:
                first, second = self.first.borrows[index], self.second.borrows[index]
                cases = (first & ~second, ~first & second, first & second, ~first & ~second)
                layer, amount = index % len(layers), one_hot(zip(cases, amounts, strict=True))
                layers[layer] += [Const(0, places[index] - filled[layer]), amount]
                filled[layer] = places[index] + len(amount)
        return [
            wire(m, f"corrections{index}", Cat(layer), self._width)
            for index, layer in enumerate(layers)
        ]

    def _carry(self, left: Value, right: Value) -> Value:
        """The carry out of the lowest K places, which add up to 0, 2^K − 1 or 2^K."""
        return left[self._steps - 1] | right[self._steps - 1]

    def _quotient(self, m: Module, name: str, left: Value, right: Value, width: int) -> Value:
        """The lowest bits of the result, with no carry chain."""
        addends = [left[self._steps :], right[self._steps :], self._carry(left, right)]
        return sum_of_products(m, f"{name}_bits", width, addends=addends)

    def _divide(self, m: Module, left: Value, right: Value) -> None:
        """Adds the two words digit by digit, above their lowest K places."""
        # Only with downward multiples is all else so short that quicker adders pay for their area.
        is_quick = goes_downward(self.design) and not self.design.carry_chains
        word, borrows = (add_digits_quickly if is_quick else add_digits)(
            m,
            left[self._steps :],
            right[self._steps :],
            self._carry(left, right),
            self.number.digits,
        )
        m.d.comb += [self.result.word.eq(word), self.result.borrows.eq(borrows)]

    def _early(self, m: Module, row: Sequence[Slot]) -> Value:
        """A second, narrower lowest slice, which keeps the table's loads off the first."""
        left, right, _ = self._add_lowest(m, "early", row, self._steps + len(self.early))
        return self._quotient(m, "early", left, right, len(self.early))
