"""From Amaranth's values, whose widths are implicit, to expressions whose widths are not."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial, reduce
from operator import eq, ge, gt, le, lt, ne

from amaranth.hdl import Const, Mux, Shape, Signal, Value
from amaranth.hdl._ast import Concat, Operator, Part, Slice, SwitchValue

from .expressions import (
    BITWISE,
    CHOICE,
    FALSE,
    TRUE,
    Bits,
    Compound,
    Constant,
    Expression,
    bitwise,
    choice,
    constant,
    inverted,
    joined,
    reduced,
    repeated,
)
from .signals import Wire

_COMPARISONS = {"==": eq, "!=": ne, "<": lt, "<=": le, ">": gt, ">=": ge}
_REDUCTIONS = {"b": "|", "r|": "|", "r&": "&", "r^": "^"}
# Each bit of these depends on several places. The word names a wire that has to hold one.
_ARITHMETIC = {"+": "sum", "-": "difference", "*": "product", "<<": "shifted", ">>": "shifted"}


class ValueTranslator:
    """Translates values. Verilog cannot slice an expression, so a slice moves in to the signals.

    Args:
        read: Gives a signal's bits, from one place up to another.
        hold: Puts a result on a wire that is named by a word, but for some of its lowest bits.
    """

    def __init__(
        self,
        read: Callable[[Signal, int, int], Expression],
        hold: Callable[[str, Expression, int], Wire],
    ) -> None:
        self._read, self._hold = read, hold
        # Amaranth finds a shape anew each time, from the whole tree. The value keeps its id taken.
        self._shapes: dict[int, tuple[Shape, Value]] = {}

    def whole(self, value: Value) -> Expression:
        """``value`` at its own width."""
        return self.bits(value, 0, self._shape(value).width)

    def bits(self, value: Value, low: int, high: int) -> Expression:
        """The places of ``value`` from ``low`` to below ``high``. Past its end it is extended."""
        shape, operator = self._shape(value), getattr(value, "operator", None)
        if isinstance(value, Const) or low == high or not shape.width:
            return constant(high - low, value.value >> low if isinstance(value, Const) else 0)
        if isinstance(value, SwitchValue):
            return self._switch(value, low, high)
        if high <= shape.width or (shape.signed and operator in (*BITWISE, "~")):
            return self._inside(value, low, high)

        start = min(low, shape.width)
        if not shape.signed:
            inside, fill = self.bits(value, start, shape.width), FALSE
        elif operator in _ARITHMETIC:
            wire = self._hold(_ARITHMETIC[operator], self.whole(value), 0)
            inside, fill = Bits(shape.width - start, wire, start), Bits(1, wire, shape.width - 1)
        else:
            inside, fill = (self.bits(value, at, shape.width) for at in (start, shape.width - 1))
        return joined([inside, repeated(fill, high - low - inside.width)])

    def matches(self, test: Value, patterns: Sequence[str] | None) -> Expression:
        """Whether ``test`` fits one of a case's patterns. ``None`` is the default case."""

        def fits(pattern: str) -> Expression:
            if "-" not in pattern:
                return self._compare("==", test.as_unsigned(), Const(int(f"0{pattern}", 2)))
            bits = ((self.bits(test, at, at + 1), level) for at, level in enumerate(pattern[::-1]))
            lines = (bit if level == "1" else inverted(bit) for bit, level in bits if level != "-")
            return reduce(partial(bitwise, "&"), lines, TRUE)

        if patterns is None:
            return TRUE
        return reduce(partial(bitwise, "|"), map(fits, patterns), FALSE)

    def _shape(self, value: Value) -> Shape:
        if id(value) not in self._shapes:
            self._shapes[id(value)] = value.shape(), value
        return self._shapes[id(value)][0]

    def _inside(self, value: Value, low: int, high: int) -> Expression:
        match value:
            case Signal():
                return self._read(value, low, high)
            case Slice():
                return self.bits(value.value, value.start + low, value.start + high)
            case Concat():
                return self._concatenation(value.parts, low, high)
            case Part():
                return self.bits(value.value >> value.offset * value.stride, low, high)
            case Operator(operator="s" | "u"):
                return self.bits(value.operands[0], low, high)
            case Operator(operator="~"):
                return inverted(self.bits(value.operands[0], low, high))
            case Operator(operator=operator) if operator in BITWISE:
                return bitwise(operator, *(self.bits(each, low, high) for each in value.operands))
            case Operator(operator=operator) if operator in _REDUCTIONS:
                return reduced(_REDUCTIONS[operator], self.whole(value.operands[0]))
            case Operator(operator=operator) if operator in _COMPARISONS:
                return self._compare(operator, *value.operands)
            case Operator(operator="<<" | ">>"):
                return self._shift(value, low, high)
            case Operator(operator=operator) if operator in _ARITHMETIC:
                return self._upper(self._arithmetic(value, high), low, high)
        raise NotImplementedError(f"the Verilog writer has no form for {value!r:.200}")

    def _concatenation(self, parts: Sequence[Value], low: int, high: int) -> Expression:
        found, start = [], 0
        for part in parts:
            stop = start + self._shape(part).width
            if low < stop and start < high:
                found.append(self.bits(part, max(low, start) - start, min(high, stop) - start))
            start = stop
        return joined(found)

    def _switch(self, value: SwitchValue, low: int, high: int) -> Expression:
        result: Expression = Constant(high - low, 0)
        for patterns, case in reversed(value.cases):
            fits, then = self.matches(value.test, patterns), self.bits(case, low, high)
            # A `Mux` lists the case of zero first.
            is_mux = len(value.cases) == 2 and patterns and "1" not in "".join(patterns)
            result = choice(inverted(fits), result, then) if is_mux else choice(fits, then, result)
        return result

    def _compare(self, operator: str, left: Value, right: Value) -> Expression:
        """A comparison, at the least width that serves, unless the ranges settle it."""
        ranges = [_range(self.whole(each), self._shape(each)) for each in (left, right)]
        (least, most), (other_least, other_most) = ranges
        outcomes = {_COMPARISONS[operator](a, b) for a in ranges[0] for b in ranges[1]}
        may_tie = least <= other_most and other_least <= most
        if len(outcomes | ({_COMPARISONS[operator](0, 0)} if may_tie else set())) == 1:
            return Constant(1, int(outcomes.pop()))

        signed = min(least, other_least) < 0
        width = max(end if end >= 0 else ~end for end in (*ranges[0], *ranges[1])).bit_length()
        a, b = (self.bits(each, 0, width + signed) for each in (left, right))
        if operator not in ("==", "!="):
            return Compound(1, operator, (a, b), signed)
        if b in (FALSE, TRUE):
            return a if (b == TRUE) == (operator == "==") else inverted(a)
        return Compound(1, operator, (a, labelled(b, a.wire) if isinstance(a, Bits) else b))

    def _arithmetic(self, value: Operator, width: int) -> Expression:
        """The low places of a sum or a product, which need only the low places of its operands."""
        operands = tuple(self.bits(each, 0, width) for each in value.operands)
        # The sign changes no bit, but lets a tool see how narrow a multiplier will do.
        signed = value.operator == "*" and self._shape(value).signed
        return Compound(width, value.operator, operands, signed)

    def _shift(self, value: Operator, low: int, high: int) -> Expression:
        operator, (word, by) = value.operator, value.operands
        shape, amount = self._shape(word), self.whole(by)
        if isinstance(amount, Constant):
            places = amount.value if operator == "<<" else -amount.value
            return self.bits(word.shift_left(places), low, high)
        if operator == ">>" and shape.signed:
            bits = word.as_unsigned()
            moved = Mux(word[-1], ~(~bits >> by), bits >> by)
            return self.bits(moved.as_signed(), low, high)
        width = high if operator == "<<" else max(high, shape.width)
        return self._upper(
            Compound(width, operator, (self.bits(word, 0, width), amount)), low, high
        )

    def _upper(self, result: Expression, low: int, high: int) -> Expression:
        """Some places of an arithmetic ``result``. Unless that is all of them, it takes a wire."""
        assert isinstance(result, Compound)
        if high - low == result.width:
            return result
        return Bits(high - low, self._hold(_ARITHMETIC[result.operator], result, low))


def labelled(value: Expression, wire: Wire) -> Expression:
    """``value`` for the whole of ``wire``, with its constants under the wire's names for them."""
    match value:
        case Constant(width, number) if width == wire.width and number in wire.labels:
            return replace(value, label=wire.labels[number])
        case Compound(_, operator, (condition, *arms)) if operator == CHOICE and wire.labels:
            return replace(value, operands=(condition, *(labelled(arm, wire) for arm in arms)))
    return value


def _range(word: Expression, shape: Shape) -> tuple[int, int]:
    """The least and the greatest number that ``word`` can stand for."""
    if isinstance(word, Constant):
        number: int = Const(word.value, shape).value
        return number, number
    least = -(1 << shape.width - 1) if shape.signed else 0
    return least, least + (1 << shape.width) - 1
