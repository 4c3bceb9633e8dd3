"""How large the plus-minus loop's numbers can grow."""

from .bounds import WATCHDOG
from .design import Design

#: How many iterations hardware may run past the watchdog before a coefficient can overflow.
OVERRUN = 14


def value_bits(design: Design) -> int:
    """A ``k`` such that ``|a ± b| < 2**k`` throughout the loop.

    One value starts below 2^(n+1) and the other below 2^n, and the larger magnitude never grows.
    """
    return design.width + 2


def coefficient_excess(design: Design) -> int:
    """How far from [0, B) the last row's x can be, for B ≥ 1. (For B = 0, x is 1.)

    0 says that |x| < B, so that one addition reduces it. Any other number e says that |x| ≤ e·B:
    with odd factor 2 a coefficient may grow by B/2 in each iteration, up to the watchdog's count
    and ``OVERRUN`` more.
    """
    if design.has_bound:
        return 0
    return 1 + (WATCHDOG.iterations(design.width) + OVERRUN + 1) // 2


def coefficient_bits(design: Design) -> int:
    """A ``k`` such that every coefficient, before its division, is below ``2**k`` in magnitude.

    An iteration makes (u ± y − k·B) / 2^s with |k| ≤ 2^(s−1). For s ≥ 2, and for a lone u, that
    keeps |u| ≤ max(B, 1), so the numerator is at most (2 + 2^(s−1))·B. With odd factor 2 the
    magnitude may reach :func:`coefficient_excess` times as much.
    """
    largest = coefficient_excess(design) or 1
    multiple = max(design.even, design.odd) // 2
    return design.width + (2 * largest + multiple - 1).bit_length()


def delta_bits(design: Design) -> int:
    """A signed width for δ at which wrapping around cannot change a result.

    Until a value is zero, −(n + 1) ≤ δ ≤ n: δ moves away from zero only while one value loses its
    trailing zeros, from δ ≥ 0 for a and from δ < 0 for b, and a ± b has at most n + 1 of them.
    Afterwards the zero value is even for ever, so δ is not consulted.
    """
    return design.width.bit_length() + 1
