"""From a word and its saved borrows to plain binary, with the borrow split over cycles."""

from amaranth.hdl import Cat, Const, Module, Value
from amaranth.lib import data

from ..lib.carry_save import CarrySave
from ..lib.logic import delayed, wire
from ..lib.resolve import resolve
from .borrow_save import BorrowSaveFormat


def to_binary(
    m: Module,
    name: str,
    form: BorrowSaveFormat,
    number: data.View,
    less: Value | int = 0,
    *,
    slowly: bool = False,
) -> tuple[Value, Value]:
    """The bits of ``number`` minus the bit ``less`` below its sign, and the sign, a cycle later.

    A digit owes at most 2: its saved borrow, and one that the digit below asks for. So it passes a
    borrow on only if it is 0 or 1, which leaves a sum with one place for each digit. The digits
    themselves then only count down.

    As with :func:`resolve`, ``less`` is read in the second cycle, and for all but the sign the
    number must hold still. ``slowly`` makes those bits come one cycle later.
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
    total, is_negative = resolve(across)
    asked = (delayed if slowly else wire)(m, f"{name}_asked", total ^ must ^ may)

    odd = wire(m, f"{name}_odd", saved ^ asked)
    down = wire(m, f"{name}_down", (saved & asked) | (odd & ~lowest))
    bits = []
    for index, upper in enumerate(uppers):
        bits.append(lowest[index] ^ odd[index])
        if len(upper):
            bits.append(wire(m, f"{name}_upper{index}", upper - down[index], len(upper)))
    return Cat(bits), is_negative
