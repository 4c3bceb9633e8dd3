"""Which bits of a circuit never change. Synthesis leaves out the gates that they feed."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from ...rtl.writer.drivers import Driver, Logic, sources
from ...rtl.writer.expressions import CHOICE, JOIN, REPEAT, Bits, Compound, Constant, Expression
from ...rtl.writer.signals import Memory, Wire


class FixedBits(NamedTuple):
    """A mask of the bits that are always 0, and one of those that are always 1."""

    zeros: int = 0
    ones: int = 0

    def part(self, low: int, width: int) -> "FixedBits":
        """Those of ``width`` bits from ``low`` up."""
        return FixedBits(*((mask >> low) % (1 << width) for mask in self))


class ConstantFinder:
    """Follows the constants in ``drivers`` through wires and bitwise logic, as far as they go."""

    def __init__(self, drivers: Mapping[Wire | Memory, Driver]) -> None:
        logic = {each: driver for each, driver in drivers.items() if isinstance(driver, Logic)}
        readers = defaultdict(list)
        for each, driver in logic.items():
            for source in sources(driver):
                readers[source].append(each)

        self._wires: dict[Wire | Memory, FixedBits] = defaultdict(FixedBits)
        waiting = dict.fromkeys(reversed(logic))
        while waiting:
            each, _ = waiting.popitem()
            value = logic[each].value
            found = self.fixed(value).part(logic[each].dropped, value.width)
            if found != self._wires[each]:
                self._wires[each] = found
                waiting |= dict.fromkeys(readers[each])

    def varying(self, *words: Expression) -> int:
        """The number of places at which none of these ``words``, all of one width, is fixed."""
        fixed = 0
        for zeros, ones in map(self.fixed, words):
            fixed |= zeros | ones
        return words[0].width - fixed.bit_count()

    def fixed(self, word: Expression) -> FixedBits:
        """Those bits of ``word`` that are found to be."""
        match word:
            case Constant(width, value):
                return FixedBits(value ^ (1 << width) - 1, value)
            case Bits(width, wire, low):
                return self._wires[wire].part(low, width)
            case Compound(_, "~", (inner,)):
                return FixedBits(*reversed(self.fixed(inner)))
            case Compound(_, "&" | "|" | "^" as operator, (left, right)):
                return _bitwise(operator, self.fixed(left), self.fixed(right))
            case Compound(_, operator, (_, then, otherwise)) if operator == CHOICE:
                a, b = self.fixed(then), self.fixed(otherwise)
                return FixedBits(a.zeros & b.zeros, a.ones & b.ones)
            case Compound(width, operator, parts) if operator in (JOIN, REPEAT):
                zeros = ones = low = 0
                for part, found in [(p, self.fixed(p)) for p in parts] * _copies(width, parts):
                    zeros, ones = zeros | found.zeros << low, ones | found.ones << low
                    low += part.width
                return FixedBits(zeros, ones)
        return FixedBits()


def _copies(width: int, parts: tuple[Expression, ...]) -> int:
    return width // sum(part.width for part in parts)


def _bitwise(operator: str, a: FixedBits, b: FixedBits) -> FixedBits:
    if operator == "&":
        return FixedBits(a.zeros | b.zeros, a.ones & b.ones)
    if operator == "|":
        return FixedBits(a.zeros & b.zeros, a.ones | b.ones)
    return FixedBits(a.zeros & b.zeros | a.ones & b.ones, a.zeros & b.ones | a.ones & b.zeros)
