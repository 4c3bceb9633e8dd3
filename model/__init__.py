"""Design descriptions, bounds and golden models, in plain Python."""

from .contract import MAX_WIDTH, MIN_WIDTH, Request, Result, Status
from .design import Design
from .moduli import MODULI
from .options import DesignError
from .presets import PRESETS

__all__ = [
    "MAX_WIDTH",
    "MIN_WIDTH",
    "MODULI",
    "PRESETS",
    "Design",
    "DesignError",
    "Request",
    "Result",
    "Status",
]
