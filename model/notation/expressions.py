"""Integer arithmetic as people write a modulus: ``2^255 - 19``, or ``(1 << 61) - 1``."""

import re
from collections.abc import Sequence

#: The most numbers and signs in one expression. This bounds its work and its depth.
MAX_TOKENS = 128

_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_PLAIN = str.maketrans(_SUPERSCRIPTS + "\N{MINUS SIGN}\N{EN DASH}·×", "0123456789--**")
_EXPONENT = re.compile(f"([{_SUPERSCRIPTS}]+)")
_ADVICE = "write one like 2^255-19, with + - * ^ and parentheses"


class NotationError(ValueError):
    """Some text is no number. The message is the rest of a sentence that starts with that text."""


def plain_symbols(text: str) -> str:
    """``text`` with ``^``, ``*`` and ``-`` for the ways that print, LaTeX and Python write them."""
    if not text.isascii():
        text = _EXPONENT.sub(r"^\1 ", text).rstrip().translate(_PLAIN)
    return text.replace("**", "^").replace("{", "(").replace("}", ")")


def check_size(bits: int, max_bits: int) -> None:
    """Refuse a number that has at least ``bits`` bits, if those are too many."""
    if bits > max_bits:
        raise NotationError(f"has more than {max_bits} bits, which is the limit")


def evaluate(tokens: Sequence[int | str], max_bits: int) -> int:
    """The value of these numbers and signs. No step may be greater than 2^``max_bits``.

    Raises:
        NotationError: They are no expression, or a step is too great. That is known beforehand.
    """
    parser = _Parser(tokens, max_bits)
    value = parser.expression()
    if parser.rest:
        raise NotationError(f"is not a whole expression: {_ADVICE}")
    return value


class _Parser:
    """A method for each level of precedence. Each takes its tokens from the end of ``rest``."""

    def __init__(self, tokens: Sequence[int | str], max_bits: int) -> None:
        self.rest = list(reversed(tokens))
        self._max_bits = max_bits

    def expression(self) -> int:
        if self.rest[-2:-1] == ["<<"]:
            return self._shift()
        value = -self._product() if self._take("+", "-") == "-" else self._product()
        while sign := self._take("+", "-"):
            value += self._product() if sign == "+" else -self._product()
        self._refuse_mixed_shift("<<")
        return value

    def _shift(self) -> int:
        value = self._atom()
        self._take("<<")
        value = self._times(value, self._raised(2, self._atom()))
        self._refuse_mixed_shift("<<", "+", "-", "*", "^")
        return value

    def _refuse_mixed_shift(self, *signs: str) -> None:
        """C reads ``1<<255-19`` as 2^236, which its writer seldom means."""
        if self._take(*signs):
            raise NotationError("mixes << with other signs: write a shift as in (1<<255)-19")

    def _product(self) -> int:
        value = self._power()
        while self._take("*"):
            value = self._times(value, self._power())
        return value

    def _power(self) -> int:
        base = self._atom()
        return self._raised(base, self._power()) if self._take("^") else base

    def _atom(self) -> int:
        token = self.rest.pop() if self.rest else None
        if isinstance(token, int):
            self._check_exponent(token.bit_length() - 1)
            return token
        if token == "(":
            value = self.expression()
            if self._take(")"):
                return value
        raise NotationError(f"is not a whole expression: {_ADVICE}")

    def _times(self, left: int, right: int) -> int:
        self._check_exponent(left.bit_length() + right.bit_length() - 2)
        return left * right

    def _raised(self, base: int, exponent: int) -> int:
        if exponent < 0:
            raise NotationError("has a negative power, so it is no integer")
        self._check_exponent((base.bit_length() - 1) * exponent)
        power: int = base**exponent
        return power

    def _check_exponent(self, exponent: int) -> None:
        """Refuse a step that would be at least 2^``exponent``."""
        check_size(exponent, self._max_bits)

    def _take(self, *signs: str) -> int | str | None:
        return self.rest.pop() if self.rest and self.rest[-1] in signs else None
