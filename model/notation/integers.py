"""Integers as people write them."""

import re
from decimal import Decimal

from ..contract import MAX_WIDTH
from ..moduli import FIELD_PRIMES, MODULI, NAME_PATTERN, modulus_name
from .expressions import MAX_TOKENS, NotationError, check_size, evaluate, plain_symbols

#: The longest number that is read at all: the product of two operands of the widest core.
MAX_BITS = 2 * MAX_WIDTH

_DECIMAL = re.compile(r"[0-9]+(_[0-9]+)*")
_HEX_DIGITS = r"[0-9a-f]+(_[0-9a-f]+)*"
# Standards print a long number in groups of one length, of which the first may be shorter.
_BARE_HEX = re.compile(
    "|".join([_HEX_DIGITS, *(rf"[0-9a-f]{{1,{n}}}(\s+[0-9a-f]{{{n}}})+" for n in (2, 4, 8, 16))])
)
_PREFIXED_HEX = re.compile(rf"0x_?({_BARE_HEX.pattern})")
_COLON_HEX = re.compile(r"[0-9a-f]{2}(:\s*[0-9a-f]{2})+")
# With no size, 'd12 and 'b10 could be hex digits after the ' that keeps a spreadsheet's cell text.
_VERILOG = re.compile(r"(?:([1-9][0-9]{0,8}) ?'(s?)|'(?=h))([bodh]) ?([0-9a-f][0-9a-f_]*)")
_VERILOG_BASES = {"b": 2, "o": 8, "d": 10, "h": 16}

_TOKEN = re.compile(rf"{NAME_PATTERN}|[\w']+|<<|\S")
_BINARY = re.compile(r"0b[01_]+")
_SCIENTIFIC = re.compile(r"[0-9]+([.,][0-9]*)?e[+-]?[0-9]+")
_PUNCTUATED = re.compile(r"[0-9]*([.,'’\s][0-9]+)+")
_ACCOUNTING = re.compile(r"\(\s*[0-9]+\s*\)")
_DATE_OR_RANGE = re.compile(r"[0-9]+(-[0-9]+)+")

_OTHER_FORMS = (
    ", an expression such as 2^255-19, "
    f"or a named modulus ({', '.join(FIELD_PRIMES)}, or one of those with -order)"
)


class UnmarkedHexError(NotationError):
    """Some text may be hex. ``without_flag`` is the message for where ``--hex`` has no say."""

    def __init__(self, without_flag: str) -> None:
        super().__init__(without_flag)
        self.without_flag = without_flag

    def __str__(self) -> str:
        return f"{self.without_flag} or --hex"


def read_integer(
    text: str, *, hexadecimal: bool = False, expressions: bool = True, max_bits: int = MAX_BITS
) -> int:
    """The value of ``text``, such as ``-1_000``, ``0xFF``, ``00:c5:3b`` or ``16'hc53b``.

    Args:
        text: The number.
        hexadecimal: Digits with no mark of their base are hex.
        expressions: Also take a named modulus, and arithmetic such as ``2^255-19``.
        max_bits: The limit on its length.

    Raises:
        NotationError: It is not exactly one integer, or is too long.
    """
    signed = plain_symbols(text.strip().lower())
    body = signed[1:] if signed.startswith(("+", "-")) else signed
    value = _literal(body, hexadecimal, max_bits)
    if value is not None and hexadecimal and expressions and (name := modulus_name(body)):
        raise NotationError(f"is both hex and a curve's name: write 0x before it, or {name}")
    if value is not None:
        value = -value if signed.startswith("-") else value
    else:
        _refuse_formatted(body)
        if not expressions:
            raise _no_number(body)
        value = _expression(signed, hexadecimal, max_bits)
    check_size(value.bit_length(), max_bits)
    return value


def _literal(word: str, hexadecimal: bool, max_bits: int) -> int | None:
    """The value of an unsigned, lower-case ``word``, or ``None`` if it is not one number."""
    if hexadecimal and _BARE_HEX.fullmatch(word):
        return int("".join(word.split()), 16)
    if _DECIMAL.fullmatch(word):
        if word.startswith("0") and word != "0":
            raise UnmarkedHexError(
                "has a leading zero, so it may not be decimal: drop the zero, or mark hex with 0x"
            )
        return _from_decimal(word, max_bits)
    if _PREFIXED_HEX.fullmatch(word):
        return int("".join(word.split()), 16)
    if _COLON_HEX.fullmatch(word):
        return int("".join(word.replace(":", "").split()), 16)
    if found := _VERILOG.fullmatch(word):
        return _from_verilog(found, max_bits)
    return None


def _from_decimal(digits: str, max_bits: int) -> int:
    digits = digits.replace("_", "").lstrip("0") or "0"
    # Conversion takes quadratic time, so the length comes first. A digit is worth over 3 bits.
    check_size(3 * (len(digits) - 1), max_bits)
    return int(Decimal(digits))  # Decimal is exempt from Python's limit on the digits of int().


def _from_verilog(literal: re.Match[str], max_bits: int) -> int:
    size, signed, letter, digits = literal.groups()
    base, digits = _VERILOG_BASES[letter], digits.replace("_", "")
    if int(max(digits), 16) >= base:
        raise NotationError(f"has a digit that base {base} lacks: write 'h for hex")
    value = _from_decimal(digits, max_bits) if base == 10 else int(digits, base)
    if size and value.bit_length() > int(size):
        raise NotationError(
            f"needs {value.bit_length()} bits, so Verilog would cut it to {size}: correct the size"
        )
    return value - (1 << int(size)) if signed and value.bit_length() == int(size) else value


def _refuse_formatted(body: str) -> None:
    """Refuse a number that is formatted or damaged, before it can pass for arithmetic."""
    if _SCIENTIFIC.fullmatch(body):
        raise UnmarkedHexError(
            "is in scientific notation, so a spreadsheet or JSON writer may have rounded it: "
            "store every digit as text, or mark hex with 0x"
        )
    if _PUNCTUATED.fullmatch(body):
        raise NotationError(
            "has a decimal point or digit grouping: write an integer, grouped only with _"
        )
    if _BINARY.fullmatch(body):
        raise NotationError("may be binary or hex: write binary as 4'b1011, or mark hex with 0x")
    if ":" in body:
        raise NotationError("is not bytes in hex: write two digits for each, with colons between")
    if _ACCOUNTING.fullmatch(body):
        raise NotationError("may be a spreadsheet's negative number: write it with no parentheses")
    if _DATE_OR_RANGE.fullmatch(body):
        raise NotationError("may be a date or a range: write one integer, or spaces around a minus")


def _expression(text: str, hexadecimal: bool, max_bits: int) -> int:
    words = _TOKEN.findall(text)
    if len(words) > MAX_TOKENS:
        raise NotationError(f"has more than {MAX_TOKENS} numbers and signs: write its value")
    # Nobody writes 2^255-19 in hex, but p256-10 could be either.
    may_be_hex = hexadecimal and not {"^", "<<"} & set(words)
    tokens: list[int | str] = []
    for word in words:
        if name := modulus_name(word):
            tokens.append(MODULI[name])
        elif word in ("+", "-", "*", "^", "<<", "(", ")"):
            tokens.append(word)
        elif (value := _literal(word, False, max_bits)) is None:
            raise _no_number(text, _OTHER_FORMS)
        elif may_be_hex and value > 9 and _DECIMAL.fullmatch(word):
            raise NotationError(
                f"has {abridge(word)}, which may be decimal or hex: mark hex with 0x"
            )
        else:
            tokens.append(value)
    if not tokens:
        raise _no_number(text, _OTHER_FORMS)
    return evaluate(tokens, max_bits)


def _no_number(text: str, others: str = "") -> NotationError:
    """The error for ``text``. ``others`` says what else would be taken in its place."""
    if _BARE_HEX.fullmatch(text.lstrip("+-")):
        return UnmarkedHexError("is not a decimal or 0x hex integer: mark hex with 0x")
    return NotationError(f"is not a decimal or 0x hex integer{others}")


def abridge(text: str) -> str:
    """``text`` with its middle left out, if it is too long for a message."""
    return text if len(text) <= 40 else f"{text[:24]}...{text[-8:]}"
