"""The multiples of an operand that keep the coefficients whole."""

from itertools import product

from amaranth.hdl import Cat, Const, Module, Mux, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from ...model import Design
from ...model.jump import digits, goes_downward, least_multiple
from ..lib.logic import delayed, wire
from ..lib.products import sum_of_products
from ..lib.table import table
from .terms import jump_layout


def clearing_digits(design: Design, row: int) -> list[tuple[int, ...]]:
    """The model's ``digits``, or for a built-in modulus the sums of each two of them.

    Any multiple of a constant is as cheap to select as a power of two, so that halves the adders.
    """
    downward = goes_downward(design)
    found = digits(design.steps, row, downward)
    if not design.built_in_modulus:
        return found
    pairs = (product(*((0, *digit) for digit in found[i : i + 2])) for i in range(0, len(found), 2))
    return [tuple(sorted(set(map(sum, pair)) - {0}, reverse=downward)) for pair in pairs]


def multiple_slots(design: Design, row: int) -> list[tuple[int, ...]]:
    """The multiples that each of a row's multiplexers can give.

    Row 0 begins with 2^K and −2^K, by which the reducer adds and subtracts the operand itself.
    Where the other multiples go downward, these two have a multiplexer to themselves.
    """
    found = clearing_digits(design, row)
    if row == 1:
        return found
    first, *others = [(), *found] if goes_downward(design) or not found else found
    return [(1 << design.steps, -1 << design.steps, *first), *others]


def multiples_layout(design: Design) -> data.StructLayout:
    """A select line for each multiple in the :func:`multiple_slots` of each row."""
    lines = {f"row{row}": sum(map(len, multiple_slots(design, row))) for row in (0, 1)}
    return data.StructLayout(lines)


class MultipleFinder(wiring.Component):
    """Finds the multiples of an operand that make both rows of a column divisible by 2^K.

    Ports:
        rest: Makes them zero, from the next cycle on.
        add: Asks for the whole operand to be added to row 0, which must need no other multiple.
        subtract: Asks for it to be subtracted instead.
        jump: The select lines of the jump that the column is about to take.
        first, second: The low K bits of the entry that the jump is applied to.
        operand: The operand's low K bits. It must be odd, and have held still for a cycle.
        multiples: A select line for each multiple that one of a row's multiplexers can give.
    """

    def __init__(self, design: Design) -> None:
        self.design = design
        members = {name: In(1) for name in ("rest", "add", "subtract")}
        members["jump"] = In(jump_layout(design.steps))
        members |= {name: In(design.steps) for name in ("first", "second", "operand")}
        super().__init__(members | {"multiples": Out(multiples_layout(design))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        size, sign = 1 << self.design.steps, _sign(self.design)
        found = table(lambda half: pow(sign * (2 * half + 1), -1, size), [self.operand[1:]])
        inverse = delayed(m, "inverse", Mux(self.rest, 0, found))
        m.d.comb += [
            self.multiples.row0.eq(Cat(self.add, self.subtract, *self._lines(m, 0, inverse))),
            self.multiples.row1.eq(Cat(self._lines(m, 1, inverse))),
        ]
        return m

    def _lines(self, m: Module, row: int, inverse: Value) -> list[Value]:
        """A line for each value but zero of each of the row's clearing digits."""
        steps, lowest = self.design.steps, 1 - row
        if not (width := steps - lowest):
            return []
        # Modulo 2^K the corrections are −p and −q. The column settles late, so it comes last.
        corrections = self.jump[f"row{row}"].corrections
        products = [
            (entry, wire(m, f"weight{row}{i}", corrections[i][:width] * inverse, width))
            for i, entry in enumerate((self.first, self.second))
        ]
        # Above the least multiple, each digit has its own bits. Downward, they are those of −k.
        sign = _sign(self.design)
        least = Const(-least_multiple(steps, row) >> lowest if sign > 0 else 0, width)
        excess = sum_of_products(m, f"excess{row}", width, products, [least])
        lines = []
        for digit in clearing_digits(self.design, row):
            values = [sign * k for k in digit]
            place, low = min(map(abs, values)).bit_length() - 1, min(0, *values)
            bits = excess[place - lowest :][: len(values).bit_length()]
            lines += [bits == (value - low) >> place for value in values]
        return lines


def _sign(design: Design) -> int:
    """−1 if the multiples go downward, and otherwise 1."""
    return -1 if goes_downward(design) else 1
