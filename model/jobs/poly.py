"""Inverting a polynomial. A request is p residues, and has its constant term last on the ports."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from random import Random
from typing import TYPE_CHECKING

from ..contract import Status
from ..poly import Ring
from ..poly.core import PolyResult, check_request
from ..registers import POLY_MAP
from ..stimulus.polynomials import polynomials
from .kind import JobKind, Transfer, check_run

if TYPE_CHECKING:
    from ..design import Design


class _Poly(JobKind[Iterable[int], PolyResult]):
    registers = POLY_MAP
    activity = "inverting a polynomial"
    outputs = "inverse"
    usage = "`xgcd poly-invert` or PolyCore"

    def traits(self, design: Design) -> list[str]:
        return [f"ring {design.ring}", design.tuning]

    def stimulus(self, design: Design, random: Random, count: int) -> Iterator[list[int]]:
        return polynomials(Ring.parse(design.ring), random)

    def to_transfers(
        self, design: Design, request: Iterable[int], widths: Mapping[str, int]
    ) -> list[Transfer]:
        residues = [operator.index(value) for value in request]
        check_request(Ring.parse(design.ring), residues)
        return [{"coefficient": residue} for residue in reversed(residues)]

    def from_transfers(self, transfers: Sequence[Transfer]) -> PolyResult:
        check_run(transfers, same=["status"])
        coefficients = tuple(each["coefficient"] for each in reversed(transfers))
        return PolyResult(Status(transfers[0]["status"]), coefficients)

    def iterations(self, result: PolyResult) -> int:
        return 0  # Every job takes the same time.


POLY = _Poly()
