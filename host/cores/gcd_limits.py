"""Which jobs a design takes. Nothing here needs a simulator, so a refusal comes at once."""

from ...model import Design
from ...model.engines import owners
from ...model.notation.integers import MAX_BITS, abridge
from ...model.options import listed
from ..errors import InputError
from ..notation.numbers import show


def job_width(design: Design, *, constant_time: bool, operand_bits: int | None) -> int:
    """The bits that each operand may have in a request with these options."""
    if constant_time and design.no_bound:
        raise InputError(design.no_bound)
    if operand_bits is None:
        return design.width
    if type(operand_bits) is not int or not 1 <= operand_bits <= design.width:
        raise InputError(
            f"the operand width must be from 1 to {design.width} bits, not {operand_bits!r}"
        )
    if design.modulus and operand_bits != design.width:
        raise InputError(
            f"a core with a built-in modulus runs every job at its width of {design.width} bits, "
            f"not at {operand_bits}"
        )
    return operand_bits


def check_modulus(design: Design, m: int) -> None:
    """Refuse any modulus but the one that ``design`` has built in, if it has one."""
    if design.built_in_modulus not in (None, m):
        raise InputError(
            f"the core has the modulus {abridge(str(design.modulus))} built in, "
            f"and cannot invert modulo {show(m)}"
        )


def check_gcd_design(design: Design) -> None:
    """Refuse a design that has no GCD among its outputs."""
    if design.modulus:
        raise InputError("a core with a built-in modulus gives no GCD: choose one without")
    if design.inverse_only:
        raise InputError("an inverse-only core gives no GCD: choose one with both coefficients")


def check_scaling(design: Design, *, scale: int = 1, montgomery: bool = False) -> None:
    """Refuse a scale that the core does not offer, or that comes with Montgomery form."""
    if montgomery and scale != 1:
        raise InputError("ask for either a scale or Montgomery form, not both")
    if scale != 1 and not design.with_scale:
        engines = listed(owners("with_scale"))
        raise InputError(f"a scale needs a {engines} core built with one (--with-scale)")


def check_gcd(a: int, b: int, bits: int) -> int:
    """The width that ``gcd(a, b)`` needs, which must not be above ``bits``."""
    return max(_length("a", a, bits), _length("b", b, bits))


def check_invert(x: int, m: int, bits: int, *, scale: int = 1, montgomery: bool = False) -> int:
    """The width that ``invert(x, m)`` needs, which must not be above ``bits``."""
    _length("x", x, MAX_BITS)
    _length("the scale", scale, MAX_BITS)
    needed = _length("m", m, bits)
    if m < 1:
        raise InputError(f"the modulus must be at least 1, not {show(m)}")
    if montgomery and m % 2 == 0:
        raise InputError(f"Montgomery form needs an odd modulus, not {show(m)}")
    return needed


def _length(name: str, value: int, limit: int) -> int:
    length = value.bit_length()
    if length > limit:
        raise InputError(f"{name} = {show(value)} has {length} bits, but only {limit} fit")
    return length
