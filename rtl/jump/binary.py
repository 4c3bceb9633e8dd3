"""From a word and its saved borrows to plain binary, with the borrow split over cycles."""

from typing import NamedTuple

from amaranth.hdl import Cat, Const, Module, Value
from amaranth.lib import data

from ...model import Design
from ...model.jump import goes_downward
from ..lib.carry_save import CarrySave
from ..lib.logic import add, delayed, wire
from ..lib.resolve import resolve
from .borrow_save import BorrowSaveFormat

# With at least these steps and at most these bits, a cycle has time for a borrow to cross the
# digits and then one digit.
_QUICK_STEPS, _QUICK_WIDTH = 3, 521

# With these it also has time to find which digits pass a borrow on, except on an FPGA.
_QUICKEST_STEPS, _QUICKEST_WIDTH = 5, 256


class Pace(NamedTuple):
    """Where :func:`to_binary` has registers, so that it does not set the period.

    Attributes:
        before: Between the digits and the borrow across them. This delays the sign too.
        after: Between that borrow and the digits that count down.
    """

    before: bool
    after: bool


def pace(design: Design) -> Pace:
    """The fewest registers that the core's period allows. Downward multiples shorten it."""
    is_quick = design.steps >= _QUICK_STEPS and design.width <= _QUICK_WIDTH
    is_quickest = design.steps >= _QUICKEST_STEPS and design.width <= _QUICKEST_WIDTH
    return Pace(
        before=not is_quickest or design.carry_chains, after=not is_quick or goes_downward(design)
    )


def to_binary(
    m: Module,
    name: str,
    form: BorrowSaveFormat,
    number: data.View,
    registers: Pace,
    less: Value | int = 0,
) -> tuple[Value, Value]:
    """The bits of ``number`` minus the bit ``less`` below its sign, and the sign.

    A digit owes at most 2: its saved borrow, and one that the digit below asks for. So it passes a
    borrow on only if it is 0 or 1, which leaves a sum with one place for each digit. The digits
    themselves then only count down.

    Each of the ``registers`` delays the bits by a cycle, and the number must hold still for them.
    ``less`` is read in the cycle that gives the sign.
    """
    word, saved = number.word[: form.width - 1], Cat(Const(0, 1), number.borrows)
    lowest = Cat(word[digit.start] for digit in form.digits)
    uppers = [word[digit.start + 1 : digit.stop] for digit in form.digits]
    is_small = wire(m, f"{name}_is_small", Cat(~upper.any() for upper in uppers))

    # A place of this sum carries where its digit borrows. The top one is the number's sign.
    must = wire(m, f"{name}_must_borrow", is_small & ~lowest & saved)
    may = wire(m, f"{name}_may_borrow", is_small & (~lowest | saved))
    top = number.word[form.width - 1]
    across = CarrySave(m, name, Cat(must, top), Cat(may, Const(0, 1)), Value.cast(less))
    if registers.before:
        total, is_negative = resolve(across)
    else:
        whole = wire(m, f"{name}_across", add(across.sum, across.carry, across.pending))
        total, is_negative = whole[: len(must)], whole[len(must)]
    asked = (delayed if registers.after else wire)(m, f"{name}_asked", total ^ must ^ may)

    odd = wire(m, f"{name}_odd", saved ^ asked)
    down = wire(m, f"{name}_down", (saved & asked) | (odd & ~lowest))
    bits = []
    for index, upper in enumerate(uppers):
        bits.append(lowest[index] ^ odd[index])
        if len(upper):
            bits.append(wire(m, f"{name}_upper{index}", upper - down[index], len(upper)))
    return Cat(bits), is_negative
