"""Integers in a job's input, and as messages show them."""

from decimal import Decimal

from ...model import Design
from ...model.notation.expressions import NotationError
from ...model.notation.integers import MAX_BITS, abridge, read_integer
from ..errors import InputError


def parse_integer(
    text: str, *, hexadecimal: bool = False, expressions: bool = True, max_bits: int = MAX_BITS
) -> int:
    """:func:`read_integer`, whose error is an :class:`InputError` that quotes ``text``."""
    try:
        return read_integer(
            text, hexadecimal=hexadecimal, expressions=expressions, max_bits=max_bits
        )
    except NotationError as error:
        raise InputError(f"{quote(text.strip())} {error}") from None


def decimal(value: int) -> str:
    """``str(value)``, whatever Python's limit on the number of digits."""
    return str(Decimal(value))


def show(value: int) -> str:
    """``value`` for a one-line message: in decimal if it is short, or else in abridged hex."""
    return str(value) if value.bit_length() <= 64 else abridge(hex(value))


def show_design(design: Design) -> str:
    """``design`` for a one-line message. A ring or a modulus may be thousands of letters."""
    return design.describe(shown=abridge)


def quote(text: str) -> str:
    """``text`` for a one-line message: abridged, quoted and with control characters escaped."""
    return repr(abridge(text))
