"""How many iterations the drawn jobs may take."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..design import Design


def worst_case(design: Design, operand_bits: int = 0) -> int:
    """The iterations that the budget allows a job with these ``operand_bits``, good or bad."""
    return design.budget.iterations(min(operand_bits or design.width, design.width))


def most_iterations(design: Design) -> int:
    """The longest job that a bench draws. A step count may ask for more than the worst case."""
    return worst_case(design) * (2 if design.with_step_count else 1)
