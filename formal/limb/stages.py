"""The registers at which the proofs of a row meet, and the cycles in which a line is in them.

A stage is the number of cycles since the sequencer gave the line's address, in that turn.
"""

from dataclasses import dataclass

from ...model.limb.schedule import FETCHED, LIMB_BITS, Arrangement

#: The stage in which a row's multipliers have their factors and limbs.
MULTIPLIED = FETCHED + 1
#: No entry of a matrix is further from zero.
ONE = 1 << LIMB_BITS


@dataclass(frozen=True)
class RowPaths:
    """The row of multipliers that makes these ``numbers``, one in each turn."""

    shape: Arrangement
    numbers: str

    @property
    def path(self) -> str:
        """That of its module."""
        return f"engine.loop.row_{self.numbers}"

    @property
    def has_modulus(self) -> bool:
        """Whether it takes away a multiple of the modulus."""
        return self.numbers[-1] in "de"

    def factors(self, name: str) -> list[str]:
        """Each lane's copy of "p" or "q", in the stage ``MULTIPLIED``."""
        return [f"{self.path}.{name}_copy{lane}" for lane in range(self.shape.lanes)]

    def limbs(self, name: str) -> list[str]:
        """The line of "x" or "y" in that stage, or of "m" in ``modulus_stage``."""
        return [f"{self.path}.{name}{lane}_copy0" for lane in range(self.shape.lanes)]

    @property
    def multiple(self) -> str:
        """The k, in ``modulus_stage``."""
        return f"{self.path}.multiple"

    @property
    def reciprocal(self) -> str:
        """What the lowest limb of the first sum is multiplied by, to find that k."""
        return f"{self.path}.reciprocal_copy0"

    @property
    def low_multiple(self) -> str:
        """That product modulo 2^16, in the stage ``shape.summed``."""
        return f"{self.path}.low_multiple"

    @property
    def modulus_stage(self) -> int:
        """That in which the multiple meets the modulus."""
        return self.shape.summed + 1

    @property
    def sums(self) -> list[str]:
        """Each lane's p·x + q·y, in the stage ``shape.summed``."""
        return [f"{self.path}.sum{lane}" for lane in range(self.shape.lanes)]

    @property
    def total(self) -> str:
        """The whole line's p·x + q·y − k·m, in ``total_stage``."""
        if self.shape.lanes > 1:
            return f"{self.path}.lanes0_to_{self.shape.lanes - 1}"
        return f"{self.path}.corrected0" if self.has_modulus else self.sums[0]

    @property
    def total_stage(self) -> int:
        """That before the carry is added."""
        shape = self.shape
        return (shape.corrected if self.has_modulus else shape.summed) + shape.joining

    @property
    def total_limit(self) -> int:
        """The greatest magnitude of a total, in any line but a number's last."""
        return 4 * ONE * ((1 << LIMB_BITS * self.shape.lanes) - 1)


def rows(shape: Arrangement) -> list[RowPaths]:
    """Those of a core."""
    return [RowPaths(shape, numbers) for numbers in shape.rows]
