"""How long each engine's loop can run."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType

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

#: Half-delta divsteps, for an odd f and any g in [0, 2^n). Wuille's safegcd-bounds proves that
#: ⌊(45907·n + 30179) / 19929⌋ are enough. This is never less and at most one more, and
#: ``python -m xgcd.formal.bounds`` proves it afresh.
DIVSTEPS = Budget(cost=1778, slack=916, unit=4096)

#: Jin and Miyaji's Theorem 2: an iteration for each bit of each operand.
SICT = Budget(cost=1, slack=0, unit=2)
