"""What a ``poly`` core answers, status included."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..contract import Status
from . import rows
from .ring import Ring

if TYPE_CHECKING:
    from ..design import Design


@dataclass(frozen=True)
class PolyResult:
    """A job's status, and p residues, constant term first. They are zeros unless it is ``OK``."""

    status: Status
    coefficients: tuple[int, ...]


def check_request(ring: Ring, residues: Sequence[int]) -> None:
    """Raise ``ValueError`` unless ``residues`` are one job's transfers, and each fits the port."""
    if len(residues) != ring.degree:
        raise ValueError(f"a job has {ring.degree} coefficients, not {len(residues)}")
    if min(residues) < 0 or max(residues) >> ring.bits:
        raise ValueError(f"a coefficient does not fit the core's unsigned {ring.bits}-bit port")


def run(design: Design, residues: Sequence[int]) -> PolyResult:
    """What the core ``design`` answers to p values of its port, constant term first."""
    if design.description.model is not run:
        raise ValueError(f"this is the model of the poly engine, not of {design.engine}")
    ring = Ring.parse(design.ring)
    check_request(ring, residues)
    zeros = (0,) * ring.degree
    if max(residues) >= ring.prime:
        return PolyResult(Status.BAD_OPERANDS, zeros)
    if inverse := rows.invert(ring, residues):
        return PolyResult(Status.OK, tuple(inverse))
    return PolyResult(Status.NO_INVERSE, zeros)
