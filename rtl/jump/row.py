"""One row of a matrix, applied to a column of wide numbers in one clock."""

from collections.abc import Sequence

from amaranth.hdl import Cat, Const, Module, Mux, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...model import Design
from ..lib.compress import compress
from ..lib.logic import add, copied, one_hot, pieces, wire
from ..lib.products import sum_of_products
from .borrow_save import BorrowSaveFormat
from .chains import chain
from .multiples import multiple_slots
from .ratio import early_places
from .slot import Term, hold_lines, select_term, slices
from .terms import row_layout, slots

# The most loads on one copy of a select line.
_LOADS = 64

# From this many steps on, the look-ahead has no time to reach many copies of a line that it has
# just settled. The wide words have time to spare, so each copy of such a line has more loads.
_MANY_STEPS, _MORE_LOADS = 5, 256


class RowProduct(wiring.Component):
    """``result = (p·first + q·second + k·operand) / 2**steps``, where that divides exactly.

    The row (p, q) and k come from the select lines of the cycle before. Each slice of places has
    its own copy of them. The lowest slice is just wide enough for the result's lowest K bits, and
    has its own copy of the entries too, so that those bits settle first.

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
        hurried = _MORE_LOADS if self._steps >= _MANY_STEPS else _LOADS
        terms = self._terms(m, "own", self._low)
        loads = _LOADS if self.sign else hurried
        selected = self._select(m, "terms", terms, self.next_row.terms, self._slices(loads))
        if self.sign:
            multiples = [list(map(self._multiple, slot)) for slot in self._multiples]
            parts = self._slices(hurried)
            selected += self._select(m, "multiple", multiples, self.next_multiple, parts)

        *lowest, carries = self._add_lowest(m, "low", selected, self._low)
        upper = self._add_upper(m, [word[self._low :] for word, _ in selected], carries)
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
            m.d.comb += self.early.eq(self._early(m) if len(self.early) < self._steps else self.low)
        return m

    def _slices(self, loads: int) -> list[range]:
        return [range(self._low), *slices(range(self._low, self._width), loads)]

    def _terms(self, m: Module, name: str, own: int) -> list[list[Term]]:
        """Each slot's terms. The lowest ``own`` bits of the entries come from new registers."""
        entries = []
        for label in ("first", "second"):
            (low,) = copied(m, f"{name}_{label}", getattr(self, f"next_{label}")[:own], 1)
            entries.append(Cat(low, getattr(self, label).word[own:]).as_signed())
        return [
            [(factor, entries[source]) for factor, source in slot]
            for slot in slots(self._steps, self.row)
        ]

    def _multiple(self, k: int) -> Term:
        """k times the operand."""
        if modulus := self.design.built_in_modulus:
            return 1, Const(k * modulus % (1 << self._width), self._width)
        return self.sign * k, self.operand

    def _select(
        self,
        m: Module,
        name: str,
        choices: Sequence[Sequence[Term]],
        next_lines: Value,
        parts: Sequence[range],
    ) -> list[tuple[Value, Value | None]]:
        """What each slot gives, from a copy of the select lines for each of the ``parts``."""
        packed = choices if self.design.carry_chains else ()
        lines = hold_lines(m, name, next_lines, len(parts), packed)
        selected, used = [], 0
        for index, terms in enumerate(choices):
            copies = [(copy[used:], part) for copy, part in zip(lines, parts, strict=True)]
            selected.append(select_term(m, f"{name}_slot{index}", terms, copies))
            used += len(terms)
        return selected

    def _delays(self) -> list[int]:
        """How late each slot's word is, in XOR gates: a large multiplexer has one level more."""
        return [len(slot) > 4 for slot in slots(self._steps, self.row)] + [0] * len(self._multiples)

    def _add_lowest(
        self, m: Module, name: str, selected: Sequence[tuple[Value, Value | None]], width: int
    ) -> tuple[Value, Value, list[Value]]:
        """The lowest places of the slots as two words, and the carries out of those places.

        The look-ahead waits for these, so they have full adders on an FPGA too. One of the bits
        that complete the negations is left out, as dividing rounds up. That often saves an adder.
        """
        words = [word[:width] for word, _ in selected]
        ones = [one for _, one in selected if one is not None][1:]
        while len(words) - 2 < len(ones):
            words.append(Cat(ones.pop() if ones else Const(0, 1), Const(0, width - 1)))
        delays = self._delays() + [2] * (len(words) - len(selected))
        return compress(m, words, ones, delays, f"{name}_adder")

    def _add_upper(self, m: Module, words: list[Value], carries: list[Value]) -> list[Value]:
        """The other places of the slots, the ``carries`` and the corrections, as two words."""
        corrections = [word[self._low :] for word in self._corrections(m)]
        if not self.design.carry_chains:
            delays = self._delays() + [2] * len(corrections)
            left, right, _ = compress(m, words + corrections, carries[::-1], delays)
            return [left, right]
        places = [place - self._low for place in self.number.borrow_places]
        carries += [Const(0, 1)] * (len(words) - 1 - len(carries))
        if len(words) > 4 and (len(words) - 1).bit_count() == 1:
            # One row of full adders, on the simplest slots, then saves a whole level of chains.
            sizes = list(map(len, (*slots(self._steps, self.row), *self._multiples)))
            words = [words[index] for index in sorted(range(len(words)), key=sizes.__getitem__)]
            *pair, _ = compress(m, words[:3], [carries.pop()])
            words = [*pair, *words[3:]]
        total, cut_carries = chain(m, words, carries, places)
        # `Design` ensures that the corrections are one word, with gaps for the chains' carries.
        return [total, corrections[0] | cut_carries]

    def _corrections(self, m: Module) -> list[Value]:
        """The words that multiply the borrows by (p, q).

        Each digit adds 2^K − p·borrow − q·borrow, which is never negative. The 2^K becomes the
        borrow that the result has there, unless a carry cancels it.
        """
        size, places = self._steps + 1, self.number.borrow_places
        shares = slices(range(len(places)), _LOADS)
        lines = Mux(self.ignore_borrows, 0, Cat(self.next_row.corrections, Const(1, 1)))
        layers: list[list[Value]] = [[] for _ in range(-(-size // self.number.spacing))]
        for share, held in zip(shares, copied(m, "corrections", lines, len(shares)), strict=True):
            amounts = (*pieces(held[:-1], size), held[-1].shift_left(self._steps))
            for index in share:
                first, second = self.first.borrows[index], self.second.borrows[index]
                cases = (first & ~second, ~first & second, first & second, ~first & ~second)
                layer = layers[index % len(layers)]
                gap = Const(0, places[index] - sum(map(len, layer)))
                layer += [gap, one_hot(zip(cases, amounts, strict=True))]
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
        carry, sums = self._carry(left, right), []
        for index, digit in enumerate(self.number.digits):
            first, second = (
                word[self._steps :][digit.start : digit.stop] for word in (left, right)
            )
            # With a 1 on top, the sum's top bit is the borrow, and an FPGA needs no inverter.
            first = Cat(first, Const(1, 1))
            total = first + second if index else add(first, second, carry)
            sums.append(wire(m, f"digit{index}", total, len(first)))
        m.d.comb += [
            self.result.word.eq(Cat(total[:-1] for total in sums)),
            self.result.borrows.eq(Cat(total[-1] for total in sums[:-1])),
        ]

    def _early(self, m: Module) -> Value:
        """A second, narrower lowest slice, which keeps the table's loads off the first."""
        width = self._steps + len(self.early)
        terms = self._terms(m, "early", width)
        selected = self._select(m, "early_terms", terms, self.next_row.terms, [range(width)])
        left, right, _ = self._add_lowest(m, "early", selected, width)
        return self._quotient(m, "early", left, right, len(self.early))
