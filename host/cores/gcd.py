"""GCDs and inverses of any integers, from a core in a simulator or on a board.

A core takes two unsigned operands, of which at least one is odd. This module brings every other job
into that form. Each job is exactly one request, even where the answer is plain without one, so that
in constant time all jobs take the same number of cycles.
"""

import math
import operator
import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ...model import Design, Request, Status
from ...model.bezout import minimal_pair
from ...model.serial_protocol import DEFAULT_BAUD
from ..errors import CoreError, InputError
from ..simulator import Run, Simulator, open_simulator
from .base import BaseCore, to_stderr
from .gcd_limits import (
    check_gcd,
    check_gcd_design,
    check_integer_design,
    check_invert,
    check_scaling,
    job_width,
)

if TYPE_CHECKING:
    from ..board.session import Board

__all__ = ["Bezout", "Core", "CoreError", "Inversion", "to_stderr"]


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


class Core(BaseCore):
    """A design in a simulator or on a board. Use it in a ``with`` statement, or call :meth:`close`.

    Args:
        design: The core to simulate. A board must not contradict it, and needs none.
        simulator: ``"verilator"``, ``"amaranth"``, or ``"auto"`` for Verilator where installed.
        trace: A file to write waveforms to.
        port: The serial device of a board to use in place of a simulator.
        baud: The rate that the board was built for, if it is not the default.
        notify: Gets a line of text when a build starts, the slower simulator stands in, a board
            says what it is, or there is a warning.

    Raises:
        InputError: ``trace`` cannot be written, ``port`` cannot be opened, the board contradicts
            ``design``, the arguments contradict each other, or the design is not a GCD engine's.
        ToolError: The simulator could not be built or started, or no board answers.
    """

    def __init__(
        self,
        design: Design | None = None,
        *,
        simulator: str = "auto",
        trace: str | os.PathLike[str] | None = None,
        port: str | os.PathLike[str] | None = None,
        baud: int | None = None,
        notify: Callable[[str], None] = to_stderr,
    ) -> None:
        if design is not None:
            check_integer_design(design)
        super().__init__()
        self._simulator: Simulator | Board
        if port is not None:
            if trace is not None or simulator != "auto":
                raise InputError("a board takes neither a simulator nor a trace")
            from ..board.session import (
                open_board,  # It imports Amaranth, which a cached simulator avoids.
            )

            rate = DEFAULT_BAUD if baud is None else baud
            self._simulator = self._resources.enter_context(
                open_board(port, baud=rate, design=design, notify=notify)
            )
        elif baud is not None:
            raise InputError("a baud rate needs a port")
        elif design is None:
            raise InputError("give a design to simulate, or the port of a board")
        else:
            self._simulator = self._resources.enter_context(
                open_simulator(design, trace=trace, backend=simulator, notify=notify)
            )
        self._design = design or self._simulator.design

    @property
    def design(self) -> Design:
        """The design given, or else one with the board's capabilities and the default tuning."""
        return self._design

    @property
    def simulator(self) -> str:
        """What runs the jobs: ``"verilator"``, ``"amaranth"`` or ``"board"``."""
        return self._simulator.backend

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
        run = self._run(Request(first, second, bool(constant_time), operand_bits or 0))
        gcd, x, y = run.result.gcd, run.result.x, run.result.y
        # A common divisor that is also a combination of the operands is the greatest.
        if not gcd or y is None or first % gcd or second % gcd or first * x + second * y != gcd:
            raise CoreError(f"the core's GCD of {first:#x} and {second:#x} does not check out")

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

        On a core that offers it, ``scale`` multiplies the inverse by any integer, or ``montgomery``
        by 2 to the power of the job's width. Every ``jump`` core offers the latter. The other
        options and errors are those of :meth:`gcd`.
        """
        x, m, scale = operator.index(x), operator.index(m), operator.index(scale)
        check_scaling(self._design, scale=scale, montgomery=montgomery)
        bits = job_width(self._design, constant_time=constant_time, operand_bits=operand_bits)
        check_invert(x, m, bits, scale=scale, montgomery=montgomery)
        if not 0 <= x < 1 << bits:
            x %= m
        if montgomery and not (self._design.with_scale or self._design.has_montgomery):
            # The inverse of x/2^N is 2^N/x, and (m + 1)/2 is a half modulo m.
            x, montgomery = x * pow((m + 1) // 2, bits, m) % m, False

        # Two even numbers have no inverse. The core runs all the same, on an odd stand-in.
        both_even = (x | m) % 2 == 0
        x += both_even
        # An inverse-only core needs an odd modulus, so for an even one it inverts m modulo x.
        swapped = self._design.inverse_only and m % 2 == 0
        first, second = (m, x) if swapped else (x, m)
        request = Request(first, second, bool(constant_time), operand_bits or 0)
        # The core applies the scale, unless the host still has the inverse to work out.
        scale = (1 << bits if montgomery else scale) % m
        applied = 1 if swapped else scale
        if self._design.with_scale:
            request = replace(request, scale=applied)
        elif montgomery:
            request = replace(request, montgomery=True)
        run = self._run(request)
        inverse, found = run.result.x, run.result.status is Status.OK
        if found:
            sound = inverse < second and (first * inverse - applied) % second == 0
        else:
            sound = math.gcd(first, second) > 1
        if not sound:
            raise CoreError(
                f"the core's inverse of {first:#x} modulo {second:#x} does not check out"
            )

        if both_even or not found:
            return Inversion(None, run.cycles, run.result.iterations)
        if swapped:
            inverse = (1 + m * (x - inverse)) // x * scale % m
        return Inversion(inverse, run.cycles, run.result.iterations)

    def _run(self, request: Request) -> Run:
        run = self._simulator.run(request)
        if run.result.status not in (Status.OK, Status.NO_INVERSE):
            raise CoreError(
                f"the core reported {run.result.status.name} for {request.a:#x} and {request.b:#x}"
            )
        return run
