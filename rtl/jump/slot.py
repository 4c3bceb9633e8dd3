"""A multiplexer of shifted and negated words."""

from collections.abc import Sequence

from amaranth.hdl import Cat, Const, Module, Value

from ..lib.logic import one_hot, wire

#: The most places that one copy of a select line drives.
SLICE_BITS = 64


def slices(places: range) -> list[range]:
    """``places`` in runs of about equal length, each short enough for one copy of a select line."""
    count = -(-len(places) // SLICE_BITS)
    return [places[len(places) * i // count : len(places) * (i + 1) // count] for i in range(count)]


def select_term(
    m: Module, name: str, terms: Sequence[tuple[int, Value]], copies: Sequence[tuple[Value, range]]
) -> tuple[Value, Value]:
    """The term whose select line is high, or zero, as a word and a bit that is still to be added.

    Args:
        terms: Each is a factor, which is ± a power of two, and the number that it multiplies.
        copies: Each copy of the select lines and the places that it drives, from the lowest up.
    """
    width, words = copies[-1][1].stop, []
    for index, (factor, number) in enumerate(terms):
        shifted = number.shift_left(abs(factor).bit_length() - 1)
        word = wire(m, f"{name}_term{index}", shifted, width)
        words.append(~word if factor < 0 else word)
    selected = Cat(
        one_hot((lines[i], word[places.start : places.stop]) for i, word in enumerate(words))
        for lines, places in copies
    )
    negatives = [copies[0][0][i] for i, (factor, _) in enumerate(terms) if factor < 0]
    return wire(m, name, selected), Cat(negatives).any() if negatives else Const(0, 1)
