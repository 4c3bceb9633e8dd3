"""Repeated squaring in a class group, on a ``vdf`` core in a simulator or on a board.

A job is one request, or with a proof one for each checkpoint. The host checks it first, and each
answer afterwards.
"""

import operator
from dataclasses import dataclass

from ...model import Status
from ...model.jobs import VDF
from ...model.primes import is_prime
from ...model.vdf import Form, VdfRequest, VdfResult, encode_form, verify_proof
from ...model.vdf.contract import form_bits
from ...model.vdf.prover import ProofPlan, build_proof
from ...model.vdf.wesolowski import challenge
from ..errors import CoreError, InputError
from ..notation.numbers import show
from ..sim.backend import Progress
from .base import BaseCore
from .vdf_limits import FormInput, check_iterations, provable_bytes, starting_form


@dataclass(frozen=True)
class Squaring:
    """The reduced form (a, b, c) that a job ends on, and its clocks from request to result."""

    a: int
    b: int
    c: int
    cycles: int

    @property
    def chia_form(self) -> bytes | None:
        """The form as Chia's 100 bytes, or ``None`` if they cannot hold it, as above 1024 bits."""
        try:
            return encode_form(Form(self.a, self.b, self.c))
        except ValueError:
            return None


@dataclass(frozen=True)
class ProvedSquaring(Squaring):
    """The same, with Wesolowski's proof as Chia's 100 bytes. ``cycles`` is the sum of all runs."""

    proof: bytes


class VdfCore(BaseCore[VdfRequest, VdfResult]):
    """A squarer. :class:`.BaseCore` has its arguments."""

    _job = VDF

    def square(
        self,
        discriminant: int,
        iterations: int,
        *,
        form: FormInput | None = None,
        progress: Progress | None = None,
    ) -> Squaring:
        """Square a form of the negative ``discriminant``, ``iterations`` times over.

        Args:
            discriminant: It must be 1 modulo 4, and 1 modulo 8 for the default form.
            iterations: The number of squarings. With 0 the form is only reduced.
            form: The first form, as Chia's 100 bytes or as an a and b, which need not be reduced.
                The default is (2, 1).
            progress: Gets the number of squarings done, now and then. An exception from it, like
                an interrupt, ends the job, and with it a simulator. A board stays usable.

        Raises:
            InputError: The job is refused, or it met a form whose a and b share a factor, which
                only a composite discriminant allows. The core stays usable.
            CoreError: The core did not vouch for its result, or that does not check out.
            ToolError: The simulator or the board did not answer.
        """
        discriminant, iterations = operator.index(discriminant), operator.index(iterations)
        check_iterations(iterations)
        start = starting_form(discriminant, form, self.design.width)
        end, cycles = self._run(start, iterations, progress)
        return Squaring(end.a, end.b, end.c, cycles)

    def prove(
        self,
        discriminant: int,
        iterations: int,
        *,
        form: FormInput | None = None,
        progress: Progress | None = None,
        proof_progress: Progress | None = None,
    ) -> ProvedSquaring:
        """:meth:`square`, with Wesolowski's proof of the result as Chia checks it.

        The core does every squaring, in about √``iterations`` runs. The host keeps the form that
        each run starts from, builds the proof from those, and verifies it.

        Args:
            proof_progress: Follows the host's part as ``progress`` does the core's, and also counts
                up to ``iterations``. An exception from it leaves the core usable.

        Raises:
            InputError: As for :meth:`square`, or Chia's format cannot hold one of the forms. A
                discriminant of over 1024 bits is refused before any squaring.
            CoreError: As for :meth:`square`, or the proof does not hold.
            ToolError: The simulator or the board did not answer.
        """
        discriminant, iterations = operator.index(discriminant), operator.index(iterations)
        check_iterations(iterations)
        end = starting_form(discriminant, form, self.design.width)
        provable_bytes(end)  # Any refusal comes before the squarings.
        plan = ProofPlan.for_iterations(iterations)
        checkpoints, cycles = [], 0
        # With no squarings, there is still one run to reduce the form.
        for done in range(0, max(iterations, 1), plan.spacing):
            checkpoints.append(end.reduced())
            count = min(plan.spacing, iterations - done)
            end, more = self._run(end, count, progress, done)
            cycles += more
            if progress:
                progress(done + count)
        proof = _checked_proof(plan, checkpoints, end, proof_progress)
        return ProvedSquaring(end.a, end.b, end.c, cycles, proof)

    def _run(
        self, start: Form, iterations: int, progress: Progress | None, earlier: int = 0
    ) -> tuple[Form, int]:
        """One request's form and cycles, in a job that has had ``earlier`` squarings."""
        limit = 1 << form_bits(self.design)
        if not (start.a < limit and -limit <= start.b < limit):
            start = start.reduced()

        def report(done: int) -> None:
            # The backend waits for as long as the count moves.
            if done > iterations:
                raise CoreError(f"the core went on past the {iterations} squarings asked for")
            if progress:
                progress(earlier + done)

        discriminant = start.discriminant
        run = self._session.run(VdfRequest(-discriminant, start.a, start.b, iterations), report)
        _check_result(run.result, discriminant, iterations, earlier)
        return Form(run.result.a, run.result.b, run.result.c), run.cycles


def _checked_proof(
    plan: ProofPlan, checkpoints: list[Form], end: Form, progress: Progress | None
) -> bytes:
    """The proof that the first checkpoint leads to ``end``. A wrong squaring spoils it."""
    start = checkpoints[0]
    x, y = provable_bytes(start), provable_bytes(end)
    proof = provable_bytes(build_proof(plan, checkpoints, challenge(x, y), progress))
    if not verify_proof(start.discriminant, x, y, proof, plan.iterations):
        raise CoreError(
            f"the proof does not hold, so the core's squarings with the discriminant "
            f"{show(start.discriminant)} do not check out"
        )
    return proof


def _check_result(result: VdfResult, discriminant: int, iterations: int, earlier: int) -> None:
    """Raise unless ``result`` is a reduced form of ``discriminant``, after all the squarings."""
    a, b, c, done = result.a, result.b, result.c, result.iterations
    count = f"{earlier + done:,} squaring{'s' * (earlier + done != 1)}"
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
