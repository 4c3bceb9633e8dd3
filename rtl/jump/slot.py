"""A multiplexer of shifted and negated words, and the registers of its select lines."""

from collections.abc import Sequence
from functools import reduce
from operator import or_

from amaranth.hdl import Cat, Module, Value

from ..lib.logic import copied, one_hot, wire

#: A factor, which is ± a power of two, and the number that it multiplies.
Term = tuple[int, Value]


def slices(places: range, most: int) -> list[range]:
    """``places`` in runs of about equal length, and at most ``most``."""
    count = -(-len(places) // most)
    return [places[len(places) * i // count : len(places) * (i + 1) // count] for i in range(count)]


def hold_lines(
    m: Module, name: str, lines: Value, count: int, packed: Sequence[Sequence[Term]] = ()
) -> list[Value]:
    """``count`` copies of the select ``lines``, a cycle later.

    ``packed`` gives the slots that they select from, for an FPGA. Where three terms in a row use
    only two words, two registers stand for their three lines. Then one LUT of four inputs does.
    """
    triples, asked = _triples(packed), list(lines)
    for at in reversed(triples):
        first, second, third = asked[at : at + 3]
        asked[at : at + 3] = first | third, second | third
    held: list[Value] = []
    for index, copy in enumerate(copied(m, name, Cat(asked) if triples else lines, count)):
        bits = list(copy)
        for at in triples:
            low, high = bits[at : at + 2]
            bits[at : at + 2] = low & ~high, high & ~low, low & high
        held.append(wire(m, f"{name}_lines{index}", Cat(bits)) if triples else copy)
    return held


def _triples(slots: Sequence[Sequence[Term]]) -> list[int]:
    """The first line of each run of three terms in a slot that has only two words, but for sign."""
    found, start = [], 0
    for slot in slots:
        words, at = [(abs(factor), id(number)) for factor, number in slot], 0
        while at + 3 <= len(words):
            if len(set(words[at : at + 3])) == 2:
                found.append(start + at)
                at += 2
            at += 1
        start += len(slot)
    return found


def select_term(
    m: Module, name: str, terms: Sequence[Term], copies: Sequence[tuple[Value, range]]
) -> tuple[Value, Value | None]:
    """The term whose select line is high, or zero, as a word and any bit that is still to be added.

    ``copies`` has each copy of the select lines and the places that it drives, from the lowest up.
    """
    width, words = copies[-1][1].stop, []
    for index, (factor, number) in enumerate(terms):
        shifted = number.shift_left(abs(factor).bit_length() - 1)
        word = wire(m, f"{name}_term{index}", shifted, width)
        words.append(~word if factor < 0 else word)

    selected, group = [], len(terms) if len(terms) <= 4 else 3
    for lines, places in copies:
        choices = [(lines[i], word[places.start : places.stop]) for i, word in enumerate(words)]
        groups = (one_hot(choices[at : at + group]) for at in range(0, len(terms), group))
        selected.append(reduce(or_, groups))
    negatives = [copies[0][0][i] for i, (factor, _) in enumerate(terms) if factor < 0]
    return wire(m, name, Cat(selected)), Cat(negatives).any() if negatives else None
