"""Repeated squaring in a class group."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from random import Random
from typing import TYPE_CHECKING

from ..contract import Status
from ..registers import VDF_MAP
from ..signed import to_signed
from ..stimulus.squarings import squarings
from ..vdf import VdfRequest, VdfResult
from ..vdf.contract import SQUARING_BITS, form_bits
from ..vdf.core import check_request
from .kind import JobKind, Reader, Transfer

if TYPE_CHECKING:
    from ..design import Design


class _Vdf(JobKind[VdfRequest, VdfResult]):
    registers = VDF_MAP
    activity = "squaring a form"
    outputs = "form"
    usage = "`xgcd vdf` or VdfCore"
    example = ("vdf", "--discriminant -47 --iterations 100")
    revealed = ("width",)
    progress = "progress"

    def traits(self, design: Design, shown: Callable[[str], str]) -> list[str]:
        return [f"{design.width}-bit discriminant"]

    def stimulus(self, design: Design, random: Random, count: int) -> Iterator[VdfRequest]:
        return squarings(design, random)

    def ordinary_requests(self, design: Design, random: Random) -> Iterator[VdfRequest]:
        return (request for request in squarings(design, random) if request.iterations)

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

    def reveal(self, capabilities: Mapping[str, int], read: Reader) -> list[object]:
        return [capabilities["width"]]

    def to_registers(self, design: Design, request: VdfRequest) -> dict[str, tuple[int, int]]:
        check_request(design, request)
        half = form_bits(design)
        return {
            "discriminant": (request.discriminant, design.width),
            "a": (request.a, half),
            "b": (request.b, half + 1),
            "squarings": (request.iterations, SQUARING_BITS),
        }

    def result_registers(self, design: Design, request: VdfRequest) -> dict[str, int]:
        half = form_bits(design)
        form = {"result_a": half, "result_b": half + 1, "result_c": design.width}
        return {"progress": SQUARING_BITS, **form}

    def from_registers(self, design: Design, status: int, values: Mapping[str, int]) -> VdfResult:
        return VdfResult(
            status=Status(status),
            a=values["result_a"],
            b=to_signed(values["result_b"], form_bits(design) + 1),
            c=values["result_c"],
            iterations=values["progress"],
        )


VDF = _Vdf()
