"""A multiplexer of shifted and negated words, and the registers that steer it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import NamedTuple

from amaranth.hdl import Cat, Const, Module, Value

from ..lib.logic import copied, one_hot, wire


class SlotChoice(NamedTuple):
    """A term that a slot can give.

    Attributes:
        factor: ± a power of two.
        number: What it multiplies.
        next_number: The lowest places of that number, a cycle early.
        next_line: High to give the term in the next cycle.
    """

    factor: int
    number: Value
    next_number: Value
    next_line: Value

    @property
    def shift(self) -> int:
        """The exponent of the factor."""
        return abs(self.factor).bit_length() - 1


def slices(places: range, most: int) -> list[range]:
    """``places`` in runs of about equal length, and at most ``most``."""
    count = -(-len(places) // most)
    return [places[len(places) * i // count : len(places) * (i + 1) // count] for i in range(count)]


def triples(choices: Sequence[SlotChoice]) -> list[range]:
    """Each run of three terms that has only two words, but for sign.

    Once their lines are packed in two registers, one LUT of four inputs selects among them.
    """
    # Comparing values would build gates, so choices of one number must share its object.
    words, found, at = [(each.shift, id(each.number)) for each in choices], [], 0
    while at + 3 <= len(words):
        if len(set(words[at : at + 3])) == 2:
            found.append(range(at, at + 3))
            at += 2
        at += 1
    return found


@dataclass(frozen=True, eq=False)
class Slot:
    """Gives the term whose line was high in the cycle before, or zero.

    A negative term comes as its inverted word, and a 1 that is still to be added.

    Attributes:
        name: What its signals' names begin with.
        choices: The terms. At most one of their lines is high.
        loads: The most places that one copy of the lines drives.
        packed: Runs of lines that share their registers. Those hold the number of the line that is
            high, in binary and counting from 1.
    """

    name: str
    choices: Sequence[SlotChoice]
    loads: int
    packed: Sequence[range]

    def lowest(self, m: Module, label: str, width: int) -> tuple[Value, Value | None]:
        """The word's lowest places, and the 1 if there can be one, straight from registers.

        They are selected a cycle early, while the lines travel to their distant copies.
        """
        name = f"{self.name}_{label}"
        words = self._words(m, name, [each.next_number for each in self.choices], width)
        lines = Cat(each.next_line for each in self.choices)
        chosen = wire(m, f"{name}_next", _select(lines, words, range(width)))
        zeros = min(each.shift if each.factor > 0 else 0 for each in self.choices)
        negatives = [each.next_line for each in self.choices if each.factor < 0]
        ones = [Cat(negatives).any()] if negatives else []
        (held,) = copied(m, name, Cat(chosen[zeros:], *ones), 1)
        return Cat(Const(0, zeros), held)[:width], held[-1] if ones else None

    def upper(self, m: Module, places: range) -> Value:
        """The word's other ``places``, with a copy of the lines for each slice of them."""
        words = self._words(m, self.name, [each.number for each in self.choices], places.stop)
        parts = slices(places, self.loads)
        copies = zip(self._hold_lines(m, len(parts)), parts, strict=True)
        return wire(m, self.name, Cat(_select(lines, words, part) for lines, part in copies))

    def _hold_lines(self, m: Module, count: int) -> list[Value]:
        """``count`` copies of the lines, a cycle later."""
        asked = [each.next_line for each in self.choices]
        for run in reversed(self.packed):
            lines = asked[run.start : run.stop]
            asked[run.start : run.stop] = (
                Cat(line for number, line in enumerate(lines, 1) if number >> place & 1).any()
                for place in range(len(run).bit_length())
            )
        held: list[Value] = []
        for index, copy in enumerate(copied(m, self.name, Cat(asked), count)):
            bits = list(copy)
            for run in self.packed:
                code = slice(run.start, run.start + len(run).bit_length())
                bits[code] = [Cat(bits[code]) == number for number in range(1, len(run) + 1)]
            held.append(wire(m, f"{self.name}_lines{index}", Cat(bits)) if self.packed else copy)
        return held

    def _words(self, m: Module, name: str, numbers: Sequence[Value], width: int) -> list[Value]:
        """Each choice's word, from one of the ``numbers``. It is inverted for a negative factor."""
        words = []
        for index, (choice, number) in enumerate(zip(self.choices, numbers, strict=True)):
            word = wire(m, f"{name}_term{index}", number.shift_left(choice.shift), width)
            words.append(~word if choice.factor < 0 else word)
        return words


def _select(lines: Value, words: Sequence[Value], places: range) -> Value:
    """The ``places`` of the word whose line is high, from gates of at most four choices."""
    choices = [(lines[i], word[places.start : places.stop]) for i, word in enumerate(words)]
    size = len(words) if len(words) <= 4 else 3
    return reduce(or_, (one_hot(choices[at : at + size]) for at in range(0, len(words), size)))
