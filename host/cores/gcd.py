"""GCDs and inverses of any integers, from a core in a simulator or on a board.

A core takes two unsigned operands, of which at least one is odd. This module brings every other job
into that form. Each job is exactly one request, even where the answer is plain without one, so that
in constant time all jobs take the same number of cycles.
"""

import math
import operator
from dataclasses import dataclass, replace

from ...model import Request, Result, Status
from ...model.bezout import minimal_pair
from ...model.jobs import GCD
from ..errors import CoreError
from ..sim.session import TimedResult
from .base import BaseCore
from .gcd_limits import (
    check_gcd,
    check_gcd_design,
    check_invert,
    check_modulus,
    check_scaling,
    job_width,
)


@dataclass(frozen=True)
class Bezout:
    """``a·x + b·y = gcd``, with ``gcd ≥ 0`` and the minimal ``x`` and ``y`` of ``mpz_gcdext``.

    ``cycles`` counts clocks from request to result, and ``iterations`` the steps of the loop.
    """

    gcd: int
    x: int
    y: int
    cycles: int
    iterations: int


@dataclass(frozen=True)
class Inversion:
    """The inverse in [0, m), or ``None`` if there is none. The counts are as in :class:`Bezout`."""

    inverse: int | None
    cycles: int
    iterations: int


class Core(BaseCore[Request, Result]):
    """An integer core. :class:`.BaseCore` has its arguments."""

    _job = GCD

    def gcd(
        self, a: int, b: int, *, constant_time: bool = False, operand_bits: int | None = None
    ) -> Bezout:
        """The extended GCD of any two integers whose magnitudes fit.

        ``constant_time`` asks for the worst-case count, which a constant-time core always runs.
        ``operand_bits`` narrows the job from the core's width, which shortens that count.

        Raises:
            InputError: An operand is too wide, or the design does not offer what is asked.
            CoreError: The core did not vouch for its result.
            ToolError: The simulator or the board did not answer.
        """
        a, b = operator.index(a), operator.index(b)
        check_gcd_design(self._design)
        bits = job_width(self._design, constant_time=constant_time, operand_bits=operand_bits)
        check_gcd(a, b, bits)

        # (|a|, |b|) = scale · (first, second), where first or second is odd.
        scale = (a | b) & -(a | b)
        first, second = (abs(a) // scale, abs(b) // scale) if scale else (0, 1)
        request = Request(first, second, bool(constant_time), operand_bits or 0)
        run = self._run(request)
        gcd, x, y = run.result.gcd, run.result.x, run.result.y
        # A common divisor that is also a combination of the operands is the greatest.
        if not gcd or y is None or first % gcd or second % gcd or first * x + second * y != gcd:
            raise CoreError(f"the core's GCD, for {_sizes(request)}, does not check out")

        x, y = minimal_pair(a, b, scale * gcd, -x if a < 0 else x)
        return Bezout(scale * gcd, x, y, run.cycles, run.result.iterations)

    def invert(
        self,
        x: int,
        m: int,
        *,
        constant_time: bool = False,
        operand_bits: int | None = None,
        scale: int = 1,
        montgomery: bool = False,
    ) -> Inversion:
        """The inverse of ``x`` modulo any ``m ≥ 1`` that fits. ``x`` may have up to 8192 bits.

        On a core that has one, ``scale`` multiplies the inverse by any integer. On any core,
        ``montgomery`` multiplies it by 2 to the power of the job's width. The other
        options and errors are those of :meth:`gcd`. A core with a built-in modulus refuses any
        other ``m``, and any ``operand_bits`` but its width.
        """
        x, m, scale = operator.index(x), operator.index(m), operator.index(scale)
        check_scaling(self._design, scale=scale, montgomery=montgomery)
        bits = job_width(self._design, constant_time=constant_time, operand_bits=operand_bits)
        check_modulus(self._design, m)
        check_invert(x, m, bits, scale=scale, montgomery=montgomery)
        if not 0 <= x < 1 << bits:
            x %= m
        if montgomery and not (self._design.with_scale or self._design.has_montgomery):
            # The inverse of x/2^N is 2^N/x, and (m + 1)/2 is a half modulo m.
            x, montgomery = x * pow((m + 1) // 2, bits, m) % m, False
        scale = (1 << bits if montgomery else scale) % m

        # Two even numbers have no inverse. The core runs all the same, on an odd stand-in.
        both_even = (x | m) % 2 == 0
        x += both_even
        request = Request(x, m, bool(constant_time), operand_bits or 0)
        if self._design.inverse_only and m % 2 == 0:
            # Such a core needs an odd modulus, so it inverts m modulo x.
            found = self._inverse(replace(request, a=m, b=x), scale=1)
            if found.inverse is not None:
                found = replace(found, inverse=(1 + m * (x - found.inverse)) // x * scale % m)
        else:
            as_montgomery = bool(montgomery) and not self._design.with_scale
            found = self._inverse(replace(request, montgomery=as_montgomery), scale=scale)
        return replace(found, inverse=None) if both_even else found

    def _inverse(self, request: Request, *, scale: int) -> Inversion:
        """``scale``/a modulo b, checked."""
        run = self._run(replace(request, scale=scale) if self._design.with_scale else request)
        inverse, found = run.result.x, run.result.status is Status.OK
        if found:
            sound = inverse < request.b and (request.a * inverse - scale) % request.b == 0
        else:
            sound = math.gcd(request.a, request.b) > 1
        if not sound:
            raise CoreError(f"the core's inverse, for {_sizes(request)}, does not check out")
        return Inversion(inverse if found else None, run.cycles, run.result.iterations)

    def _run(self, request: Request) -> TimedResult[Result]:
        run = self._session.run(request)
        if run.result.status not in (Status.OK, Status.NO_INVERSE):
            raise CoreError(f"the core reported {run.result.status.name} for {_sizes(request)}")
        return run


def _sizes(request: Request) -> str:
    """A message may end up in a log, so it leaves out operands that may be keys."""
    return f"operands of {request.a.bit_length()} and {request.b.bit_length()} bits"
