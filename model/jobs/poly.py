"""Inverting a polynomial. A request is p residues, and has its constant term last on the ports."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import TYPE_CHECKING

from ..contract import Status
from ..options import DesignError
from ..poly import Ring
from ..poly.core import PolyResult, check_request
from ..registers import POLY_MAP, WORD_BITS, join_words, split_words
from ..stimulus.polynomials import any_residues, polynomials
from .kind import JobKind, Reader, Transfer, check_run
from .poly_modulus import find_modulus

if TYPE_CHECKING:
    from ..design import Design


class _Poly(JobKind[Iterable[int], PolyResult]):
    registers = POLY_MAP
    activity = "inverting a polynomial"
    outputs = "inverse"
    usage = "`xgcd poly-invert` or PolyCore"
    example = ("poly-invert", "0,1")
    revealed = ("ring", "lanes")
    identifying = ("capabilities", "ring", "modulus")

    def traits(self, design: Design, shown: Callable[[str], str]) -> list[str]:
        return [f"ring {shown(design.ring)}", design.tuning]

    def stimulus(self, design: Design, random: Random, count: int) -> Iterator[list[int]]:
        return polynomials(Ring.parse(design.ring), random)

    def ordinary_requests(self, design: Design, random: Random) -> Iterator[list[int]]:
        ring = Ring.parse(design.ring)
        while True:
            yield any_residues(ring, random)

    def to_transfers(
        self, design: Design, request: Iterable[int], widths: Mapping[str, int]
    ) -> list[Transfer]:
        return [{"coefficient": residue} for residue in _leading_first(design, request)]

    def from_transfers(self, transfers: Sequence[Transfer]) -> PolyResult:
        check_run(transfers, same=["status"])
        coefficients = tuple(each["coefficient"] for each in reversed(transfers))
        return PolyResult(Status(transfers[0]["status"]), coefficients)

    def iterations(self, result: PolyResult) -> int:
        return 0  # Every job takes the same time.

    def reveal(self, capabilities: Mapping[str, int], read: Reader) -> list[object]:
        """The registers say only whether the modulus has other terms. x² stands in for those."""
        ring, modulus = (
            POLY_MAP.registers[name].split(read(name, WORD_BITS)) for name in ("ring", "modulus")
        )
        lowest = f"{modulus['other_terms']}x^2+{modulus['linear']}x+{modulus['constant']}"
        return [f"{ring['prime']}:x^{capabilities['degree']}+{lowest}", ring["lanes"]]

    def probe(self, design: Design, run: Callable[[Iterable[int]], PolyResult]) -> Design:
        ring = Ring.parse(design.ring)
        if not any(ring.modulus[2:-1]):
            return design
        modulus = find_modulus(ring, run)
        if modulus is None:
            raise DesignError("its registers and its inverses do not single out a modulus")
        return replace(design, ring=str(Ring(ring.prime, modulus)))

    def to_registers(self, design: Design, request: Iterable[int]) -> dict[str, tuple[int, int]]:
        words = _leading_first(design, request)
        return {"operand": (join_words(words), WORD_BITS * len(words))}

    def result_registers(self, design: Design, request: Iterable[int]) -> dict[str, int]:
        return {"result": WORD_BITS * Ring.parse(design.ring).degree}

    def from_registers(self, design: Design, status: int, values: Mapping[str, int]) -> PolyResult:
        words = split_words(values["result"], Ring.parse(design.ring).degree)
        transfers = [POLY_MAP.registers["result"].split(word) for word in words]
        if not all(each["valid"] for each in transfers):
            raise ValueError("the core ran out of coefficients in the middle of a result")
        return self.from_transfers([{**each, "status": status} for each in transfers])


def _leading_first(design: Design, request: Iterable[int]) -> list[int]:
    residues = [operator.index(value) for value in request]
    check_request(Ring.parse(design.ring), residues)
    return residues[::-1]


POLY = _Poly()
