"""Inverses of polynomials, from a ``poly`` core in a simulator or on a board.

Each inversion is exactly one job, even where the answer is plain without one. The host reduces the
coefficients first, and checks the answer afterwards, whether that is an inverse or "none".
"""

import operator
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from ...model import Status
from ...model.jobs import POLY
from ...model.notation.integers import abridge
from ...model.poly import Ring
from ...model.poly.core import PolyResult
from ..errors import CoreError
from ..notation.coefficients import check_length
from ..sim.backend import Progress
from .base import BaseCore
from .poly_check import are_inverses, is_invertible


@dataclass(frozen=True)
class PolyInversion:
    """The inverse's p centred coefficients, constant term first, or ``None`` if there is none.

    ``cycles`` counts clocks from the last coefficient in to the first one out.
    """

    inverse: list[int] | None
    cycles: int


class PolyCore(BaseCore[Iterable[int], PolyResult]):
    """A polynomial inverter. :class:`.BaseCore` has its arguments."""

    _job = POLY

    @cached_property
    def ring(self) -> Ring:
        """Where the polynomials are inverted."""
        return Ring.parse(self.design.ring)

    @cached_property
    def cycles(self) -> int:
        """The clocks that every job takes."""
        return self._session.max_cycles

    def invert(
        self, coefficients: Iterable[int], *, progress: Progress | None = None
    ) -> PolyInversion:
        """Invert the polynomial with these integers, constant term first. Missing ones are zeros.

        ``progress`` gets the cycles so far, now and then. An exception from it, like an interrupt,
        ends the job, and with it a simulator. A board is wiped, and stays usable.

        Raises:
            InputError: There are more coefficients than the ring's degree. The core stays usable.
            CoreError: The core did not vouch for its result, or that does not check out.
            ToolError: The simulator or the board did not answer.
        """
        ring = self.ring
        operand = [operator.index(c) % ring.prime for c in coefficients]
        check_length(ring, len(operand))
        operand += [0] * (ring.degree - len(operand))

        run = self._session.run(operand, progress)
        status, inverse = run.result.status, run.result.coefficients
        if status is Status.OK:
            if max(inverse) < ring.prime and are_inverses(ring, operand, inverse):
                return PolyInversion([ring.centred(c) for c in inverse], run.cycles)
            fault = "gave an inverse that does not check out"
        elif status is Status.NO_INVERSE:
            if not is_invertible(ring, operand):
                return PolyInversion(None, run.cycles)
            fault = "reported NO_INVERSE, but there is an inverse"
        else:
            fault = f"reported {status.name}"
        # A message may end up in a log, so it leaves out the operand, which may be a key.
        raise CoreError(f"the core for {abridge(str(ring))} {fault}")
