"""How a ``limb`` core uses its multipliers, and the cycles that follow from that.

A *limb* is 16 bits of a number, and a *line* is the limbs that one word of RAM has of it. A *pass*
takes every line of f, g, d and e through one matrix.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..design import Design

#: The bits of a limb, and so the divsteps of a pass. A matrix then fits an 18-bit multiplier.
LIMB_BITS = 16
#: The divsteps that the search for a matrix takes in a cycle.
STEPS_PER_CYCLE = 2

#: The cycle after a line's address in which the RAM's answer is in a register.
FETCHED = 2
# From the request's last transfer to the first pass, and from the last write to the result.
_LOADING, _UNLOADING = 3, 4


@dataclass(frozen=True)
class Arrangement:
    """A line has ``lanes`` limbs, and takes ``turns`` cycles. At least one of the two is 1."""

    lanes: int = 1
    turns: int = 1

    @property
    def rows(self) -> list[str]:
        """For each row of multipliers, the numbers that it makes in its turns."""
        count = len("fgde") // self.turns
        return ["fgde"[first::count] for first in range(count)]

    @property
    def multipliers(self) -> int:
        """A row of the matrix takes two for each lane.

        One that works on d or e takes a third for the modulus, and one more to find its multiple.
        """
        return 2 * self.lanes * len(self.rows) + (self.lanes + 1) * len(self.rows[-2:])

    @property
    def is_narrow(self) -> bool:
        """Whether its multipliers have 16 bits and not 18, as in the parts that have so few."""
        return self.turns > 1

    @property
    def multiplying(self) -> int:
        """The cycles that a product takes."""
        return 2 if self.is_narrow else 1

    @property
    def summed(self) -> int:
        """The cycle after a line's address in which a row has added its two products."""
        return FETCHED + 2 + self.multiplying

    @property
    def corrected(self) -> int:
        """That in which it has taken away the multiple of the modulus."""
        return self.summed + 2 + self.multiplying

    @property
    def lane_bits(self) -> int:
        """The low bits of a limb's place that name its lane."""
        return self.lanes.bit_length() - 1

    @property
    def joining(self) -> int:
        """The cycles that it takes to add up the lanes, in pairs."""
        return self.lane_bits

    @property
    def written(self) -> int:
        """The cycle after a line's address in which its new value is written.

        The division by 2^16 means that this has to wait for the next line's last turn.
        """
        return self.corrected + self.joining + 2 * self.turns

    @property
    def lowest_known(self) -> int:
        """The cycle of a pass that has the new lowest limbs of both f and g."""
        return self.summed + self.turns * (self.lanes == 1) + (self.turns == 4)

    @property
    def matrix_needed(self) -> int:
        """The cycle of a pass in which it takes its matrix."""
        return FETCHED - (self.turns == 4)

    @property
    def shortest_pass(self) -> int:
        """The next pass has to wait for its matrix, and for its first line to be written."""
        found = self.lowest_known + 1 + LIMB_BITS // STEPS_PER_CYCLE
        return max(found - self.matrix_needed, self.written + 1)

    def lines(self, bits: int) -> int:
        """Those of a job of this width. The last has two more bits, for a sign and some growth."""
        return -(-limbs(bits) // self.lanes)

    def depth(self, width: int) -> int:
        """The words in each RAM of a core of this width. An address needs a bit."""
        return max(2, self.lines(width))


#: Each one that can be built, by its multipliers.
ARRANGEMENTS = {
    each.multipliers: each
    for each in (
        *(Arrangement(turns=turns) for turns in (4, 2)),
        *(Arrangement(lanes=lanes) for lanes in (1, 2, 4, 8)),
    )
}


def limbs(bits: int) -> int:
    """Those of a number of this width."""
    return -(-bits // LIMB_BITS)


def cycles(design: Design, iterations: int, operand_bits: int = 0) -> int:
    """From the request's last transfer to the result's first.

    One pass finds the first lowest limbs, and one more follows for each iteration. The pass that
    closes the job needs the signs, so it waits for the last of those to be written.
    """
    shape = ARRANGEMENTS[design.multipliers]
    lines = shape.lines(min(operand_bits or design.width, design.width))
    period = max(lines * shape.turns, shape.shortest_pass)
    last_write = (lines - 1) * shape.turns + shape.written
    before_closing = iterations * period + max(last_write - 1, shape.shortest_pass)
    return _LOADING + before_closing + last_write + _UNLOADING
