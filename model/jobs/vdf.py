"""Repeated squaring in a class group."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import TYPE_CHECKING

from ..registers import VDF_MAP
from ..stimulus.squarings import squarings
from ..vdf import VdfRequest, VdfResult
from ..vdf.core import check_request
from .kind import JobKind, Transfer

if TYPE_CHECKING:
    from ..design import Design


class _Vdf(JobKind[VdfRequest, VdfResult]):
    registers = VDF_MAP
    activity = "squaring a form"
    outputs = "form"
    usage = "`xgcd vdf` or VdfCore"

    def traits(self, design: Design) -> list[str]:
        return [f"{design.width}-bit discriminant"]

    def stimulus(self, design: Design, random: Random, count: int) -> Iterator[VdfRequest]:
        return squarings(design, random)

    def to_transfers(
        self, design: Design, request: VdfRequest, widths: Mapping[str, int]
    ) -> list[Transfer]:
        fields = {name: operator.index(value) for name, value in vars(request).items()}
        check_request(design, request)
        return [fields]

    def from_transfers(self, transfers: Sequence[Transfer]) -> VdfResult:
        return VdfResult.from_ports(transfers[0])

    def iterations(self, result: VdfResult) -> int:
        return result.iterations


VDF = _Vdf()
