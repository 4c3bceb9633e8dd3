"""What the engine asks of its two rows, wherever they are kept."""

from collections.abc import Sequence

from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from ...model.poly.rows import first_rows
from ...model.poly.schedule import Schedule


class PolyRows(wiring.Component):
    """The loop of :mod:`xgcd.model.poly.rows`, for one job after each reset.

    The rows first take their starting values, which erases the last job. They then take the
    operand, run the steps, and give out the scaled cofactor.

    Ports:
        waiting: High from when the rows have their starting values until they are loaded.
        push: Shifts in ``coefficient``, while the rows are waiting.
        last: With ``push``, marks the operand's last coefficient. The steps then run.
        coefficient: A residue of the operand, the leading one first.
        inverse: The scaled cofactor's coefficients, the leading one first, with anything after.
        inverse.valid: High while a coefficient is on offer.
        inverse.ready: Takes the coefficient that is on offer.
        invertible: Once the steps have run, high if the operand has an inverse.
    """

    def __init__(self, schedule: Schedule) -> None:
        self.schedule, self.lanes = schedule, schedule.lanes
        self.ring = ring = schedule.ring
        _, self.first_upper, lower = first_rows(ring, [0] * ring.degree)
        self.first_lower = [0] * schedule.lead + lower
        super().__init__(
            {
                "waiting": Out(1),
                "push": In(1),
                "last": In(1),
                "coefficient": In(ring.bits),
                "inverse": Out(stream.Signature(ring.bits)),
                "invertible": Out(1),
            }
        )

    def packed(self, residues: Sequence[int]) -> int:
        """The word that has these in its lanes."""
        return sum(residue << self.ring.bits * lane for lane, residue in enumerate(residues))
