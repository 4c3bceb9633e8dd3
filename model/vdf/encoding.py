"""Chia's 100 bytes for a reduced form, as chiavdf 1.2.0 writes them.

In place of b they hold a t of half its length, for which r = |b|·t mod a is at most √a. Since
b² ≡ D (mod a), r is the integer square root of t²·D mod a, and |b| is r/t modulo a. If a and t
share a factor g, that works modulo a/g, and the bytes also hold g and the quotient of |b| by a/g.
"""

import math

from .forms import Form
from .partial_gcd import partial_gcd

FORM_BYTES = 100
#: The longest discriminant whose forms fit them.
MAX_CHIA_BITS = 1024

# The flags of the first byte.
_NEGATIVE_B, _NEGATIVE_T, _IDENTITY, _GENERATOR = 1, 2, 4, 8
#: The forms (a, 1, c) that are only a flag, by their a.
_FLAG_OF_A = {1: _IDENTITY, 2: _GENERATOR}
_A_OF_FLAG = {flag: a for a, flag in _FLAG_OF_A.items()}


def encode_form(form: Form) -> bytes:
    """Chia's bytes for the reduced form of this one's class.

    Raises:
        ValueError: The discriminant is too long or not 1 modulo 4, or the form is one of the rare
            ones that Chia's format cannot hold.
    """
    check_encodable(form.discriminant)
    form = form.reduced()
    a, b = form.a, form.b
    if b == 1 and a in _FLAG_OF_A:
        return bytes([_FLAG_OF_A[a]]).ljust(FORM_BYTES, b"\0")
    if a == b:
        flags, numbers = 0, (a, 0, 0, 0)
    else:
        r, t = partial_gcd(a, abs(b))
        g = math.gcd(a, t)
        if g == 1 and r * r == a:
            raise ValueError("Chia's format cannot hold a form whose a is a square that divides D")
        flags = _NEGATIVE_B * (b < 0) | _NEGATIVE_T * (t < 0)
        numbers = a // g, abs(t) // g, g, abs(b) // (a // g)
    extra = max(0, numbers[2].bit_length() - 1) // 8
    sizes = _sizes(form.discriminant, extra)
    try:
        fields = [n.to_bytes(size, "little") for n, size in zip(numbers, sizes, strict=True)]
    except OverflowError:
        raise ValueError("Chia's format cannot hold this form: its t is too long") from None
    return b"".join([bytes([flags, extra]), *fields]).ljust(FORM_BYTES, b"\0")


def decode_form(discriminant: int, data: bytes) -> Form:
    """The reduced form of ``discriminant`` that Chia's bytes stand for.

    Raises:
        ValueError: The discriminant is too long, not negative or not 1 modulo 4, or ``data`` is not
            exactly what :func:`encode_form` gives for one of its forms.
    """
    check_encodable(discriminant)
    if len(data) != FORM_BYTES:
        raise ValueError(f"Chia's form has {FORM_BYTES} bytes, not {len(data)}")
    flags = data[0]
    if flags in _A_OF_FLAG:
        if any(data[1:]):
            raise ValueError(f"Chia's form is damaged: only zeros may follow the flag {flags:02x}")
        if flags == _GENERATOR and discriminant % 8 != 1:
            raise ValueError("Chia's generator (2, 1) needs a discriminant that is 1 modulo 8")
        return Form.from_ab(discriminant, _A_OF_FLAG[flags], 1).reduced()
    if flags > _NEGATIVE_B | _NEGATIVE_T:
        raise ValueError(f"Chia's form is damaged: {flags:02x} is no valid first byte")
    form = _expand(discriminant, flags, *_numbers(discriminant, data))
    if not form.is_reduced:
        raise ValueError("Chia's form is not canonical: it is not reduced")
    if encode_form(form) != data:
        raise ValueError("Chia's form is not canonical: Chia writes other bytes for the same form")
    return form


def check_encodable(discriminant: int) -> None:
    """Raise ``ValueError`` unless Chia's format serves this discriminant."""
    if discriminant >= 0 or discriminant % 4 != 1:
        raise ValueError("Chia's format needs a discriminant that is negative and 1 modulo 4")
    if (bits := discriminant.bit_length()) > MAX_CHIA_BITS:
        raise ValueError(
            f"Chia's format holds discriminants of up to {MAX_CHIA_BITS} bits, not {bits}"
        )


def _sizes(discriminant: int, extra: int) -> tuple[int, int, int, int]:
    """The bytes of a/g, |t|/g, g and the quotient, when g takes ``extra`` more than one."""
    words = -(-discriminant.bit_length() // 32)
    return 2 * words - extra, words - extra, 1 + extra, 1 + extra


def _numbers(discriminant: int, data: bytes) -> list[int]:
    """Those four numbers, as ``data`` has them."""
    sizes, numbers, rest = _sizes(discriminant, data[1]), [], data[2:]
    if min(sizes) < 1:
        raise _mismatch("its second byte is too large")
    for size in sizes:
        numbers.append(int.from_bytes(rest[:size], "little"))
        rest = rest[size:]
    if any(rest):
        raise _mismatch(f"only zeros may follow its first {FORM_BYTES - len(rest)} bytes")
    return numbers


def _expand(discriminant: int, flags: int, a: int, t: int, g: int, quotient: int) -> Form:
    """The form that the numbers describe. Here ``a`` and ``t`` are still divided by ``g``."""
    if a == 0:
        raise _mismatch("its a is 0")
    if t == 0:
        b = a
    else:
        square = t * t * discriminant % a
        r = math.isqrt(square)
        if r * r != square or math.gcd(a, t) != 1:
            raise _mismatch("no b fits its a and t")
        b = r * pow(-t if flags & _NEGATIVE_T else t, -1, a) % a + quotient * a
        a *= max(g, 1)
    if (b * b - discriminant) % (4 * a):
        raise _mismatch("4a does not divide b^2 - D")
    return Form.from_ab(discriminant, a, -b if flags & _NEGATIVE_B else b)


def _mismatch(cause: str) -> ValueError:
    return ValueError(f"Chia's form is damaged, or of another discriminant: {cause}")
