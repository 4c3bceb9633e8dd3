"""Repeated squaring in a class group, on a ``vdf`` core in a simulator.

Each job is exactly one request. The host checks it first, and the answer afterwards.
"""

import operator
from dataclasses import dataclass

from ...model import Status
from ...model.jobs import VDF
from ...model.primes import is_prime
from ...model.vdf import Form, VdfRequest, VdfResult
from ...model.vdf.contract import form_bits
from ..errors import CoreError, InputError
from ..notation.numbers import show
from ..sim.backend import Progress
from .base import BaseCore
from .vdf_limits import check_iterations, starting_form


@dataclass(frozen=True)
class Squaring:
    """The reduced form (a, b, c) that a job ends on, and its clocks from request to result."""

    a: int
    b: int
    c: int
    cycles: int


class VdfCore(BaseCore[VdfRequest, VdfResult]):
    """A squarer. :class:`.BaseCore` has its arguments."""

    _job = VDF

    def square(
        self,
        discriminant: int,
        iterations: int,
        *,
        form: tuple[int, int] | None = None,
        progress: Progress | None = None,
    ) -> Squaring:
        """Square a form of the negative ``discriminant``, ``iterations`` times over.

        Args:
            discriminant: It must be 1 modulo 4, and 1 modulo 8 for the default form.
            iterations: The number of squarings. With 0 the form is only reduced.
            form: The a and b of the first form, which need not be reduced. The default is (2, 1).
            progress: Gets the number of squarings done, now and then. An exception from it, like
                an interrupt, ends the job and the simulator.

        Raises:
            InputError: The job is refused, or it met a form whose a and b share a factor, which
                only a composite discriminant allows. The core stays usable.
            CoreError: The core did not vouch for its result, or that does not check out.
            ToolError: The simulator did not answer.
        """
        discriminant, iterations = operator.index(discriminant), operator.index(iterations)
        if form is not None:
            a, b = map(operator.index, form)
            form = a, b
        check_iterations(iterations)
        start = starting_form(discriminant, form, self.design.width)
        limit = 1 << form_bits(self.design)
        if not (start.a < limit and -limit <= start.b < limit):
            start = start.reduced()

        def report(done: int) -> None:
            # The backend waits for as long as the count moves.
            if done > iterations:
                raise CoreError(f"the core went on past the {iterations} squarings asked for")
            if progress:
                progress(done)

        run = self._session.run(VdfRequest(-discriminant, start.a, start.b, iterations), report)
        _check_result(run.result, discriminant, iterations)
        return Squaring(run.result.a, run.result.b, run.result.c, run.cycles)


def _check_result(result: VdfResult, discriminant: int, iterations: int) -> None:
    """Raise unless ``result`` is a reduced form of ``discriminant``, after all the squarings."""
    a, b, c, done = result.a, result.b, result.c, result.iterations
    count = f"{done:,} squaring{'s' * (done != 1)}"
    job = f"after {count} with the discriminant {show(discriminant)}"
    # A factor of a reduced form's a and b is a proper factor of the discriminant.
    if result.status is Status.NO_INVERSE and done < iterations and not is_prime(-discriminant):
        raise InputError(
            f"after {count} the reduced form has gcd(a, b) > 1, so it cannot be squared: "
            f"the discriminant {show(discriminant)} is composite"
        )
    if result.status is not Status.OK:
        raise CoreError(f"the core reported {result.status.name} {job}")
    matches = a > 0 and b * b - 4 * a * c == discriminant
    if not (done == iterations and matches and Form(a, b, c).is_reduced):
        raise CoreError(f"the core's form {job} does not check out")
