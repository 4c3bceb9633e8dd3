"""Which squarings the host takes. Nothing here needs a simulator, so a refusal comes at once."""

import math
import operator

from ...model.vdf import Form, decode_form, encode_form
from ...model.vdf.contract import MAX_VDF_WIDTH, SQUARING_BITS
from ..errors import InputError
from ..notation.numbers import show

#: A first form: its a and b, or Chia's 100 bytes.
FormInput = tuple[int, int] | bytes


def check_iterations(iterations: int) -> None:
    """Refuse a count of squarings that no core takes."""
    if not 0 <= iterations < 1 << SQUARING_BITS:
        raise InputError(
            f"the iterations must be from 0 to 2^{SQUARING_BITS} - 1, not {show(iterations)}"
        )


def starting_form(discriminant: int, form: FormInput | None, width: int) -> Form:
    """The form given, or else (2, 1, c), if a core of ``width`` bits can square it."""
    _check_discriminant(discriminant, width)
    if form is None and discriminant % 8 != 1:
        raise InputError(
            f"the default form (2, 1) needs a discriminant that is 1 modulo 8, and "
            f"{show(discriminant)} is {discriminant % 8} modulo 8: give another form"
        )
    a, b = (2, 1) if form is None else _coefficients(discriminant, form)
    name = f"the form ({show(a)}, {show(b)})"
    if a <= 0:
        raise InputError(f"{name} must have a positive a")
    if (b * b - discriminant) % (4 * a):
        raise InputError(f"{name} does not match the discriminant: 4a does not divide b^2 - D")
    start = Form.from_ab(discriminant, a, b)
    # The core reduces the form before it squares, and that may take a common factor away.
    reduced = start.reduced()
    if (factor := math.gcd(a, b)) != 1 and math.gcd(reduced.a, reduced.b) != 1:
        raise InputError(f"{name} has gcd(a, b) = {show(factor)}, and squaring needs 1")
    return start


def provable_bytes(form: Form) -> bytes:
    """Chia's bytes for a form that a proof needs. Refuses the proof if there are none."""
    try:
        return encode_form(form)
    except ValueError as error:
        raise InputError(f"there can be no proof: {error}") from None


def _coefficients(discriminant: int, form: FormInput) -> tuple[int, int]:
    if isinstance(form, str):
        raise TypeError("a form is a pair (a, b) or Chia's bytes: give hex to bytes.fromhex first")
    if not isinstance(form, bytes | bytearray | memoryview):
        a, b = map(operator.index, form)
        return a, b
    try:
        decoded = decode_form(discriminant, bytes(form))
    except ValueError as error:
        raise InputError(str(error)) from None
    return decoded.a, decoded.b


def _check_discriminant(discriminant: int, width: int) -> None:
    shown, bits = show(discriminant), discriminant.bit_length()
    if discriminant >= 0:
        raise InputError(f"the discriminant must be negative, not {shown}")
    if bits > MAX_VDF_WIDTH:
        raise InputError(
            f"the discriminant {shown} has {bits} bits, and no core takes over {MAX_VDF_WIDTH}"
        )
    if bits > width:
        raise InputError(f"the discriminant {shown} has {bits} bits, but only {width} fit the core")
    if discriminant % 4 != 1:
        raise InputError(
            f"the discriminant must be 1 modulo 4, and {shown} is {discriminant % 4} modulo 4"
        )
