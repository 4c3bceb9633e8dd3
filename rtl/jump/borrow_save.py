"""Signed numbers with one saved borrow for every few bits."""

from dataclasses import dataclass

from amaranth.hdl import Cat, Const, Module
from amaranth.lib import data

from ..interface import Stored
from ..lib.carry_save import CarrySave
from ..lib.logic import wire
from ..lib.parity import BitHint

# The top digit has at least this many places, so that no borrow can push the word out of its range.
_TOP_PLACES = 3


@dataclass(frozen=True)
class BorrowSaveFormat:
    """A two's complement ``word``, less one of the ``borrows`` where each later digit begins.

    A saved borrow is a saved carry, inverted. The word is the value plus the borrows, which add up
    to less than a quarter of its range. So it holds any value from −2^(width−1) to below
    2^(width−2), and unlike a carry-save pair it has a sign to extend.

    The first digit has ``plain`` places if there is room, and the others ``spacing``.
    """

    width: int
    spacing: int
    plain: int

    @property
    def borrow_places(self) -> range:
        """The places that have a borrow: the lowest of each digit but the first."""
        last = self.width - _TOP_PLACES
        return range(min(max(self.plain, self.spacing), last), last + 1, self.spacing)

    @property
    def digits(self) -> list[range]:
        """The places in each digit."""
        edges = [0, *self.borrow_places, self.width]
        return list(map(range, edges, edges[1:]))

    def layout(self, extra: int = 0) -> data.StructLayout:
        """The fields of such a number, with ``extra`` more places in its top digit."""
        return data.StructLayout({"word": self.width + extra, "borrows": len(self.borrow_places)})

    def hints(self, extra: int = 0) -> list[BitHint]:
        """One for each bit of that layout, if each digit comes from a tree of carries."""
        word = [BitHint(at, (at - each.start).bit_length()) for each in self.digits for at in each]
        borrows = [BitHint(each[-1], len(each).bit_length()) for each in self.digits[:-1]]
        return word + word[-1:] * extra + borrows

    def carry_save(self, m: Module, name: str, number: data.View) -> CarrySave:
        """``number`` as two plain words. This takes only inverters."""
        stored = self.stored(number)
        carry = wire(m, f"{name}_not_borrows", stored.carry)
        return CarrySave(m, name, stored.sum, carry, stored.pending)

    def stored(self, number: data.View) -> Stored:
        """The same words, as bare expressions."""
        borrows = [Const(0, len(self.digits[0]))]
        for borrow, digit in zip(number.borrows, self.digits[1:], strict=True):
            borrows += [borrow, Const(0, len(digit) - 1)]
        return Stored(number.word[: self.width], ~Cat(borrows), Const(1, 1))
