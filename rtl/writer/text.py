"""Expressions as Verilog text, in lines that fit a screen."""

from collections.abc import Callable, Sequence
from itertools import groupby

from .expressions import CHOICE, JOIN, REPEAT, Bits, Compound, Constant, Expression, Word
from .signals import Memory, Wire

COLUMNS = 100
# The most bits that one literal spells out, and the least number that it does in hexadecimal.
_LITERAL_BITS, _LEAST_HEX = 128, 1024
# Verilator takes a longer replication for a mistake.
_MOST_REPEATS = 8192


class Group:
    """Items between two brackets: on one line if they fit, and otherwise one below the other.

    A group with a ``comma`` fills each of its lines.
    """

    def __init__(self, start: str, items: Sequence["Text"], end: str = "", comma: str = "") -> None:
        self.start, self.items, self.end, self.comma = start, items, end, comma
        self._line = start + f"{comma} ".join(map(str, items)) + end

    def __str__(self) -> str:
        return self._line

    def at(self, column: int) -> str:
        """The text, if it starts at ``column``. Each later line has its own indentation."""
        if column + len(self._line) <= COLUMNS:
            return self._line
        column += len(self.start)
        lines: list[str] = []
        for item in self.items:
            text = item if isinstance(item, str) else item.at(column)
            if self.comma and lines and column + len(lines[-1]) + len(text) + 3 <= COLUMNS:
                lines[-1] += f"{self.comma} {text}"
            else:
                lines.append(text)
        return self.start + f"{self.comma}\n{' ' * column}".join(lines) + self.end


Text = str | Group


def statement(indent: int, start: str, value: Text) -> str:
    """``start`` and then ``value``, on the same line if it fits there."""
    if indent + len(start) + len(str(value)) + 1 < COLUMNS or isinstance(value, str):
        return f"{' ' * indent}{start} {value};"
    return f"{' ' * indent}{start}\n{' ' * (indent + 4)}{value.at(indent + 4)};"


def span(width: int) -> str:
    """What a declaration has before a name, for this width."""
    return f"[{width - 1}:0] " if width > 1 else ""


def literal(width: int, value: int) -> Text:
    """A constant, with its width."""
    if width == 1:
        return f"1'b{value}"
    if value.bit_length() <= _LITERAL_BITS:
        return f"{width}'d{value}" if value < _LEAST_HEX else f"{width}'h{value:x}"
    starts = range(0, width, _LITERAL_BITS)
    pieces = (
        (min(_LITERAL_BITS, width - at), (value >> at) % (1 << _LITERAL_BITS)) for at in starts
    )
    runs = [_copies(literal(*piece), len(list(same))) for piece, same in groupby(pieces)]
    return Group("{", runs[::-1], "}", ",") if len(runs) > 1 else runs[0]


def _copies(word: Text, count: int) -> Text:
    if count > _MOST_REPEATS:
        parts = [_copies(word, _MOST_REPEATS), _copies(word, count - _MOST_REPEATS)]
        return Group("{", parts, "}", ",")
    return Group(f"{{{count}{{", [word], "}}") if count > 1 else word


class Printer:
    """Writes one module's expressions.

    Attributes:
        labels: The named constants that it has written, which the module must declare.
        read: A mask of the bits that it has written of each name.
    """

    def __init__(
        self, name: Callable[[Wire | Memory], str], is_signed: Callable[[Wire], bool]
    ) -> None:
        self._name, self._is_signed = name, is_signed
        self.labels: dict[str, Constant] = {}
        self.read: dict[str, int] = {}

    def target(self, word: Expression) -> Text:
        """A left-hand side, or a read with no cast."""
        if isinstance(word, Word):
            start, end = "()" if word.memory.is_table else "[]"
            return Group(self._name(word.memory) + start, [self(word.address)], end)
        assert isinstance(word, Bits)
        top = f"{word.low + word.width - 1}:" if word.width > 1 else ""
        return self._name(word.wire) + ("" if word.is_whole else f"[{top}{word.low}]")

    def __call__(self, value: Expression, *, cast: bool = True) -> Text:
        match value:
            case Constant(label=label) if label and self.labels.setdefault(label, value) == value:
                return label
            case Constant(width, number):
                return literal(width, number)
            case Bits(width, wire, low):
                name = self._name(wire)
                self.read[name] = self.read.get(name, 0) | ((1 << width) - 1) << low
                is_signed = cast and value.is_whole and self._is_signed(wire)
                return f"$unsigned({name})" if is_signed else self.target(value)
            case Word():
                return self.target(value)
        return self._operation(value)

    def _operation(self, value: Compound) -> Text:
        operator, (first, *rest) = value.operator, value.operands
        if operator == JOIN:
            return Group("{", [self(part) for part in reversed(value.operands)], "}", ",")
        if operator == REPEAT:
            return _copies(self(first), value.width // first.width)
        if operator == CHOICE:
            return self._choices(value)
        if not rest:
            return Group(operator, [self._operand(first, is_unary=True)])
        if value.signed:
            left, right = (Group("$signed(", [self(each)], ")") for each in value.operands)
            both = Group("", [left, Group(f"{operator} ", [right])])
            return Group("$unsigned(", [both], ")") if operator == "*" else both
        # Verilog groups from the left, so only that side goes without its brackets.
        while operator in "&|^" and _is_binary(first, operator):
            assert isinstance(first, Compound)
            first, *rest = *first.operands, *rest
        others = (Group(f"{operator} ", [self._operand(each)]) for each in rest)
        return Group("", [self._operand(first), *others])

    def _choices(self, value: Expression) -> Text:
        """A choice, and any that follow in its last arm."""
        arms: list[Text] = []
        while isinstance(value, Compound) and value.operator == CHOICE:
            condition, then, value = value.operands
            pair = [self._operand(condition), Group("? ", [self._operand(then)])]
            arms.append(Group(": " if arms else "", pair))
        return Group("", [*arms, Group(": ", [self._operand(value)])])

    def _operand(self, value: Expression, *, is_unary: bool = False) -> Text:
        """``value`` in brackets, unless it binds more tightly than any reader could doubt."""
        bare = (JOIN, REPEAT) if is_unary else (JOIN, REPEAT, "~")
        if isinstance(value, Compound) and value.operator not in bare:
            return Group("(", [self(value)], ")")
        return self(value)


def _is_binary(value: Expression, operator: str) -> bool:
    return isinstance(value, Compound) and (value.operator, len(value.operands)) == (operator, 2)
