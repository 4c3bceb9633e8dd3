"""How long each engine's loop can run, and how large the plus-minus loop's numbers can grow."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .design import Design


#: Budgets are kept in 256ths of a bit, unless they need finer units.
UNITS_PER_BIT = 256


@dataclass(frozen=True)
class Budget:
    """An iteration count in the form that hardware can run without a multiplier.

    A job starts with ``unit`` for each operand bit, plus ``slack``. Every iteration
    spends ``cost``, and the loop stops when nothing is left.
    """

    cost: int
    slack: int
    unit: int = UNITS_PER_BIT

    def iterations(self, bits: int) -> int:
        """The count for operands below ``2**bits``."""
        return -(-(self.unit * bits + self.slack) // self.cost)


#: The proved worst case for each (even, odd) pair of factors that has one. It holds for operands
#: of 1 to 4096 bits: ``python -m xgcd.formal.bounds`` checks every width.
BOUNDS: Mapping[tuple[int, int], Budget] = MappingProxyType(
    {
        (2, 4): Budget(cost=128, slack=128),
        (4, 4): Budget(cost=156, slack=125),
        (8, 4): Budget(cost=156, slack=125),
        (2, 8): Budget(cost=128, slack=-128),
        (4, 8): Budget(cost=164, slack=-8),
        (8, 8): Budget(cost=164, slack=-111),
    }
)

#: Odd factor 2 has no known bound. Its loop gives up after 8n + 8 iterations, and says so.
WATCHDOG = Budget(cost=32, slack=256)

#: How many iterations hardware may run past the watchdog before a coefficient can overflow.
OVERRUN = 14

#: Half-delta divsteps, for an odd f and any g in [0, 2^n). Wuille's safegcd-bounds proves that
#: ⌊(45907·n + 30179) / 19929⌋ are enough. This is never less and at most one more, and
#: ``python -m xgcd.formal.bounds`` proves it afresh.
DIVSTEPS = Budget(cost=1778, slack=916, unit=4096)

#: Jin and Miyaji's Theorem 2: an iteration for each bit of each operand.
SICT = Budget(cost=1, slack=0, unit=2)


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
