"""A polynomial as people write it: a list of coefficients, a sum of terms, bits or positions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ...model.notation.expressions import plain_symbols
from ...model.notation.integers import MAX_BITS, abridge
from ...model.poly import Ring, RingError
from ...model.poly.ring import MAX_DEGREE, parse_terms
from ..errors import InputError
from .cells import JsonNumber, as_text, describe, unwrapped
from .numbers import parse_integer, quote, show

_BRACKETS = ("[]", "()", "{}")
# Any x but that of a 0x.
_VARIABLE = re.compile(r"(?<!\b0)x|x\s*[\^*]", re.IGNORECASE)


@dataclass(frozen=True)
class Notation:
    """How the numbers of a polynomial are meant.

    Attributes:
        form: ``"packed"`` is one number whose bit i is the coefficient of x^i, and ``"positions"``
            lists the powers whose coefficient is 1. Both need the prime 2.
        hexadecimal: Digits with no mark of their base are hex, except in a sum of terms.
    """

    form: Literal["coefficients", "packed", "positions"] = "coefficients"
    hexadecimal: bool = False


def parse_polynomial(cell: object, ring: Ring, notation: Notation) -> list[int]:
    """The coefficients, constant term first, in a JSON list or text such as ``1 0 -1``.

    Raises:
        InputError: It is not plainly one element of ``ring``.
    """
    is_number = isinstance(cell, JsonNumber) and notation.form != "packed"
    if is_number or not isinstance(cell, str | list):
        raise InputError(f"poly is {describe(cell)}, not a list of integers")
    if isinstance(cell, str) and not (cell := unwrapped(cell)):
        raise InputError("poly is empty: the zero polynomial is 0")
    if notation.form == "coefficients":
        return _from_coefficients(cell, ring, notation.hexadecimal)
    if ring.prime != 2:
        raise InputError(
            f"--{notation.form} needs the prime 2, and {abridge(str(ring))} has {ring.prime}: "
            "give the coefficients"
        )
    parse = _from_packed if notation.form == "packed" else _from_positions
    return parse(cell, ring, notation.hexadecimal)


def check_length(ring: Ring, length: int) -> None:
    """Refuse more coefficients than an element of ``ring`` has, even if the others are zeros."""
    if length > ring.degree:
        raise InputError(
            f"the polynomial has {length} coefficients, "
            f"but one in {abridge(str(ring))} has at most {ring.degree}"
        )


def _from_coefficients(cell: str | list[object], ring: Ring, hexadecimal: bool) -> list[int]:
    if isinstance(cell, str) and _VARIABLE.search(cell):
        coefficients = _from_terms(cell, ring)
    else:
        words = _words(cell)
        check_length(ring, len(words))
        coefficients = [
            _integer(f"the coefficient of x^{power}", word, hexadecimal)
            for power, word in enumerate(words)
        ]
    for power, coefficient in enumerate(coefficients):
        if ring.prime == 2 and abs(coefficient) > 1:
            raise InputError(
                f"the coefficient of x^{power} is {show(coefficient)}, but modulo 2 it must be 0 "
                "or ±1: give --packed for a number's bits, or --positions for a list of powers"
            )
    return coefficients


def _from_terms(text: str, ring: Ring) -> list[int]:
    try:
        terms = parse_terms(plain_symbols(text), "the polynomial")
    except RingError as error:
        raise InputError(str(error)) from None
    return _dense(terms, ring)


def _from_packed(cell: str | list[object], ring: Ring, hexadecimal: bool) -> list[int]:
    bits = _integer("the packed polynomial", cell, hexadecimal, MAX_DEGREE)
    if bits < 0:
        raise InputError(f"the packed polynomial is {show(bits)}: give its bits with no sign")
    _check_power(max(bits.bit_length() - 1, 0), ring)
    return [int(bit) for bit in reversed(f"{bits:b}")]


def _from_positions(cell: str | list[object], ring: Ring, hexadecimal: bool) -> list[int]:
    terms: dict[int, int] = {}
    for word in _words(cell):
        power = _integer("a position", word, hexadecimal)
        if power in terms:
            raise InputError(f"position {show(power)} is there twice: give each power once")
        terms[power] = 1
    return _dense(terms, ring)


def _dense(terms: dict[int, int], ring: Ring) -> list[int]:
    for power in terms:
        _check_power(power, ring)
    return [terms.get(power, 0) for power in range(max(terms, default=0) + 1)]


def _check_power(power: int, ring: Ring) -> None:
    if not 0 <= power < ring.degree:
        raise InputError(
            f"the polynomial has x^{show(power)}, but the powers of one in {abridge(str(ring))} "
            f"go from 0 to {ring.degree - 1}"
        )


def _words(cell: str | list[object]) -> Sequence[object]:
    if isinstance(cell, list):
        return cell
    text = cell[1:-1] if cell[0] + cell[-1] in _BRACKETS else cell
    # Only one kind of separator counts, so that a decimal comma or a gap in a number is refused.
    words = text.split(next((mark for mark in ";," if mark in text), None))
    if gapped := next((word for word in words if len(word.split()) > 1), None):
        raise InputError(f"{quote(gapped.strip())} has a gap: use one kind of separator throughout")
    return words


def _integer(subject: str, word: object, hexadecimal: bool, max_bits: int = MAX_BITS) -> int:
    if not (text := as_text(subject, word).strip()):
        raise InputError(f"{subject} is empty, not an integer")
    try:
        return parse_integer(text, hexadecimal=hexadecimal, expressions=False, max_bits=max_bits)
    except InputError as error:
        raise InputError(f"{subject}: {error}") from None
