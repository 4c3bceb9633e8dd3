"""Expressions as Verilog has them, with every width explicit.

All are unsigned, and an operator's operands have the width that Verilog computes it at. So nothing
is extended or cut by its context. The functions here build them, and leave out what is constant,
since linters report a gate that decides nothing.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from operator import and_, or_, xor

from .signals import Memory, Wire


@dataclass(frozen=True)
class Constant:
    """A number. One with a ``label`` is written by that name."""

    width: int
    value: int
    label: str = ""


@dataclass(frozen=True)
class Bits:
    """Part of a wire, or all of it."""

    width: int
    wire: Wire
    low: int = 0

    @property
    def is_whole(self) -> bool:
        """Whether no bit of the wire is left out."""
        return self.width == self.wire.width


@dataclass(frozen=True)
class Compound:
    """Verilog's ``operator`` on one or two operands, or one of the forms below."""

    width: int
    operator: str
    operands: tuple[Expression, ...]
    signed: bool = False


@dataclass(frozen=True)
class Word:
    """The word of a memory at an address."""

    width: int
    memory: Memory
    address: Expression


Expression = Constant | Bits | Compound | Word

#: A condition and its two values; parts side by side, the lowest first; and one part many times.
CHOICE, JOIN, REPEAT = "?:", "{,}", "{{}}"
FALSE: Expression = Constant(1, 0)
TRUE: Expression = Constant(1, 1)
BITWISE = {"&": and_, "|": or_, "^": xor}


def constant(width: int, value: int) -> Constant:
    """``value`` modulo ``2**width``."""
    return Constant(width, value % (1 << width))


def whole(wire: Wire) -> Bits:
    """Every bit of ``wire``."""
    return Bits(wire.width, wire)


def inverted(word: Expression) -> Expression:
    """``~word``."""
    match word:
        case Constant(width, value):
            return constant(width, ~value)
        case Compound(_, "~", (inner,)):
            return inner
        case Compound(_, "==" | "!=" as operator):
            return replace(word, operator="!=" if operator == "==" else "==")
    return Compound(word.width, "~", (word,))


def bitwise(operator: str, left: Expression, right: Expression) -> Expression:
    """``left & right``, or another of ``BITWISE``."""
    if isinstance(left, Constant) and isinstance(right, Constant):
        return Constant(left.width, BITWISE[operator](left.value, right.value))
    for fixed, other in ((left, right), (right, left)):
        if isinstance(fixed, Constant) and fixed.value == 0:
            return fixed if operator == "&" else other
        if isinstance(fixed, Constant) and fixed.value.bit_count() == fixed.width:
            return {"&": other, "|": fixed, "^": inverted(other)}[operator]
    return Compound(left.width, operator, (left, right))


def reduced(operator: str, word: Expression) -> Expression:
    """One of ``BITWISE``, across the bits of ``word``."""
    if isinstance(word, Constant):
        ones = word.value.bit_count()
        return Constant(1, int({"&": ones == word.width, "|": ones > 0, "^": ones % 2}[operator]))
    return word if word.width == 1 else Compound(1, operator, (word,))


def choice(condition: Expression, then: Expression, otherwise: Expression) -> Expression:
    """``condition ? then : otherwise``."""
    if isinstance(condition, Constant) or then == otherwise:
        return otherwise if condition == FALSE else then
    for line, fixed, other in (
        (condition, then, otherwise),
        (inverted(condition), otherwise, then),
    ):
        if fixed in (FALSE, TRUE):
            return (
                bitwise("|", line, other) if fixed == TRUE else bitwise("&", inverted(line), other)
            )
    return Compound(then.width, CHOICE, (condition, then, otherwise))


def repeated(word: Expression, count: int) -> Expression:
    """``count`` copies of ``word``, side by side."""
    if isinstance(word, Constant) or count < 2:
        return joined([word] * count)
    return Compound(word.width * count, REPEAT, (word,))


def joined(words: Iterable[Expression]) -> Expression:
    """``words`` side by side, the lowest first."""
    parts: list[Expression] = []
    for word in words:
        nested = isinstance(word, Compound) and word.operator == JOIN
        for part in word.operands if isinstance(word, Compound) and nested else [word]:
            if parts and (both := _merged(parts[-1], part)):
                parts[-1] = both
            elif part.width:
                parts.append(part)
    if len(parts) < 2:
        return parts[0] if parts else Constant(0, 0)
    return Compound(sum(part.width for part in parts), JOIN, tuple(parts))


def _merged(low: Expression, high: Expression) -> Expression | None:
    """Two neighbours as one part, if they make one."""
    width = low.width + high.width
    match low, high:
        case Constant(), Constant():
            return Constant(width, low.value | high.value << low.width)
        case Bits(), Bits() if low.wire is high.wire and high.low == low.low + low.width:
            return Bits(width, low.wire, low.low)
        case Compound(_, operator, (word,)), _ if operator == REPEAT and word == high:
            return replace(low, width=width)
    return Compound(width, REPEAT, (low,)) if low == high else None


def nodes(expression: Expression) -> Iterator[Expression]:
    """``expression``, and every one inside it."""
    waiting = [expression]
    while waiting:
        yield (node := waiting.pop())
        if isinstance(node, Compound):
            waiting += reversed(node.operands)
        elif isinstance(node, Word):
            waiting.append(node.address)
