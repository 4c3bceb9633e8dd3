"""What goes into the ``vdf`` engine and what comes out, field for field as on its ports."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..contract import Status

if TYPE_CHECKING:
    from ..design import Design

MIN_VDF_WIDTH, MAX_VDF_WIDTH = 64, 2048
#: The width of a count of squarings, as in Chia's protocol.
SQUARING_BITS = 64


def form_bits(design: Design) -> int:
    """The bits of ``a``, and of ``b`` without its sign. Every reduced form fits them."""
    return -(-design.width // 2)


@dataclass(frozen=True)
class VdfRequest:
    """Square the form (a, b, c) ``iterations`` times. The core works out c.

    ``discriminant`` is the magnitude of the negative D = b² − 4ac. The form need not be reduced.
    """

    discriminant: int
    a: int
    b: int
    iterations: int


@dataclass(frozen=True, kw_only=True)
class VdfResult:
    """The reduced form after ``iterations`` squarings, or zeros if ``status`` is not ``OK``.

    ``BAD_OPERANDS`` says that D is not 1 modulo 4, that a is 0, or that 4a does not divide b² − D.
    ``NO_INVERSE`` says that a and b of the reduced form after ``iterations`` squarings share a
    factor, so that the core cannot square it. That factor divides D.
    """

    status: Status
    a: int
    b: int
    c: int
    iterations: int

    @classmethod
    def from_ports(cls, fields: Mapping[str, int]) -> VdfResult:
        """The result whose ports hold these numbers."""
        numbers: dict[str, Any] = {**fields, "status": Status(fields["status"])}
        return cls(**numbers)
