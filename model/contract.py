"""What goes into an integer engine and what comes out, field for field as on its ports."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .design import Design


MIN_WIDTH, MAX_WIDTH = 8, 4096
WIDTHS = range(MIN_WIDTH, MAX_WIDTH + 1)


class Status(IntEnum):
    """The verdict that comes with every result. The numbers are those on ``result_status``."""

    #: The operands are coprime, and ``x`` is the inverse of ``a`` modulo ``b``.
    OK = 0
    #: The GCD is above 1. A full core's ``gcd``, ``x`` and ``y`` still hold.
    NO_INVERSE = 1
    #: Both operands are even, an inverse-only core got an even ``b``, or a limit is exceeded.
    BAD_OPERANDS = 2
    #: The loop ran out of iterations.
    NOT_CONVERGED = 3


@dataclass(frozen=True)
class Request:
    """Two unsigned operands that fit the core's width.

    ``constant_time`` asks for the worst-case count from a core that offers the choice.
    ``operand_bits`` promises that both operands fit that many bits; 0 means the core's width.

    On a core with a built-in modulus, ``b`` must be that, and ``operand_bits`` 0 or the width.

    Only some designs have the other fields. ``scale`` multiplies ``x`` and ``y``, and may not
    exceed ``max(b, 1)``. ``iterations``, unless it is 0, is the exact count to run. ``montgomery``
    multiplies an inverse by 2 to the power of the job's width.
    """

    a: int
    b: int
    constant_time: bool = False
    operand_bits: int = 0
    scale: int = 1
    iterations: int = 0
    montgomery: bool = False


@dataclass(frozen=True, kw_only=True)
class Result:
    """A core's answer: ``a·x + b·y = gcd`` with ``0 ≤ x < b`` (``x = 1`` when ``b = 0``).

    An inverse-only core has no ``gcd`` or ``y``, so they are ``None``. Numbers that the status
    does not vouch for are 0. A request's scale multiplies the right-hand side, and the 1.
    ``iterations`` counts the loop's iterations until a value was zero, or is the fixed count.

    A design with the raw state also gives the loop's last values, whatever the status, if the job
    ran a fixed count and its operands were taken. Otherwise they are 0.
    """

    status: Status
    gcd: int | None
    x: int
    y: int | None
    iterations: int
    raw_f: int | None = None
    raw_g: int | None = None
    raw_d: int | None = None
    raw_e: int | None = None

    @classmethod
    def from_ports(cls, fields: Mapping[str, int]) -> Result:
        """The result whose ports hold these numbers. A field with no port is ``None``."""
        numbers: dict[str, Any] = {"gcd": None, "y": None, **fields}
        return cls(**numbers | {"status": Status(fields["status"])})


def has_odd_operand(design: Design, a: int, b: int) -> bool:
    """Whether ``design`` takes operands of these parities."""
    return b % 2 == 1 or (a % 2 == 1 and not design.inverse_only)


def agrees_with_modulus(design: Design, request: Request) -> bool:
    """Whether ``b`` and ``operand_bits`` are what a built-in modulus fixes, if there is one."""
    if (modulus := design.built_in_modulus) is None:
        return True
    return request.b == modulus and request.operand_bits in (0, design.width)


def is_taken(design: Design, request: Request) -> bool:
    """Whether ``design`` must give ``request`` any status but ``BAD_OPERANDS``.

    The benches and proofs judge by this. An engine's model decides for itself, so it is judged too.
    """
    bits = request.operand_bits or design.width
    fits = max(request.a, request.b).bit_length() <= bits <= design.width
    fits &= not design.with_scale or request.scale <= max(request.b, 1)
    fits &= agrees_with_modulus(design, request)
    return fits and has_odd_operand(design, request.a, request.b)
