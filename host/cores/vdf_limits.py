"""Which squarings the host takes. Nothing here needs a simulator, so a refusal comes at once."""

import math

from ...model.vdf import Form
from ...model.vdf.contract import MAX_VDF_WIDTH, SQUARING_BITS
from ..errors import InputError
from ..notation.numbers import show


def check_iterations(iterations: int) -> None:
    """Refuse a count of squarings that no core takes."""
    if not 0 <= iterations < 1 << SQUARING_BITS:
        raise InputError(
            f"the iterations must be from 0 to 2^{SQUARING_BITS} - 1, not {show(iterations)}"
        )


def starting_form(discriminant: int, form: tuple[int, int] | None, width: int) -> Form:
    """The form with this a and b, or else (2, 1, c), if a core of ``width`` bits can square it."""
    _check_discriminant(discriminant, width)
    if form is None and discriminant % 8 != 1:
        raise InputError(
            f"the default form (2, 1) needs a discriminant that is 1 modulo 8, and "
            f"{show(discriminant)} is {discriminant % 8} modulo 8: give another form"
        )
    a, b = form or (2, 1)
    name = f"the form ({show(a)}, {show(b)})"
    if a <= 0:
        raise InputError(f"{name} must have a positive a")
    if (b * b - discriminant) % (4 * a):
        raise InputError(f"{name} does not match the discriminant: 4a does not divide b^2 - D")
    if (factor := math.gcd(a, b)) != 1:
        raise InputError(f"{name} has gcd(a, b) = {show(factor)}, and squaring needs 1")
    return Form.from_ab(discriminant, a, b)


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
