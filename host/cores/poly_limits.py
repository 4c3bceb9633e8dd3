"""Which polynomials the host takes. Nothing here needs a simulator, so a refusal comes at once."""

from ...model import Design
from ...model.poly import Ring
from ..errors import InputError
from ..notation.numbers import abridge


def check_poly_design(design: Design) -> None:
    """Refuse a design that does not invert polynomials."""
    if not design.is_poly:
        raise InputError(f"inverting a polynomial needs the poly engine, not {design.engine}")


def check_length(ring: Ring, length: int) -> None:
    """Refuse more coefficients than an element of ``ring`` has, even if the others are zeros."""
    if length > ring.degree:
        raise InputError(
            f"the polynomial has {length} coefficients, "
            f"but one in {abridge(str(ring))} has at most {ring.degree}"
        )
