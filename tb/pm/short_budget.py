"""A budget that ordinary operands exceed. With the true ones, no known job fails to converge."""

from contextlib import AbstractContextManager
from unittest.mock import patch

from ...model import bounds

#: Three iterations for every four operand bits.
SHORT = bounds.Budget(cost=4 * bounds.UNITS_PER_BIT // 3, slack=0)


def short_budget() -> AbstractContextManager[object]:
    """Within this context, the generator and the model allow every design only ``SHORT``."""
    return patch.multiple(bounds, BOUNDS=dict.fromkeys(bounds.BOUNDS, SHORT), WATCHDOG=SHORT)
