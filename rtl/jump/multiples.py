"""The multiples of an operand that keep the coefficients whole."""

from itertools import product

from amaranth.hdl import Cat, Const, Module, Mux, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from ...model import Design
from ...model.jump import digits, least_multiple
from ..lib.logic import delayed, wire
from ..lib.products import sum_of_products
from ..lib.table import table
from .terms import jump_layout


def clearing_digits(design: Design, row: int) -> list[tuple[int, ...]]:
    """The model's ``digits``, or for a built-in modulus the sums of each two of them.

    Any multiple of a constant is as cheap to select as a power of two, so that halves the adders.
    """
    found = digits(design.steps, row)
    if not design.built_in_modulus:
        return found
    pairs = (product(*((0, *digit) for digit in found[i : i + 2])) for i in range(0, len(found), 2))
    return [tuple(sorted(set(map(sum, pair)) - {0})) for pair in pairs]


def multiple_slots(design: Design, row: int) -> list[tuple[int, ...]]:
    """The multiples that each of a row's multiplexers can give.

    Row 0 begins with 2^K and −2^K, by which the reducer adds and subtracts the operand itself.
    """
    found = clearing_digits(design, row)
    if row == 1:
        return found
    first, *others = found or [()]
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
        size = 1 << self.design.steps
        found = table(lambda half: pow(2 * half + 1, -1, size), [self.operand[1:]])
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
            (entry, wire(m, f"weight{row}{i}", corrections[i][lowest:steps] * inverse, width))
            for i, entry in enumerate((self.first, self.second))
        ]
        # Above the least multiple, each digit has its own bits.
        least = Const(-least_multiple(steps, row) >> lowest, width)
        excess = sum_of_products(m, f"excess{row}", width, products, [least])
        lines = []
        for digit in clearing_digits(self.design, row):
            place, low = min(map(abs, digit)).bit_length() - 1, min(0, *digit)
            bits = excess[place - lowest :][: len(digit).bit_length()]
            lines += [bits == (k - low) >> place for k in digit]
        return lines
