"""The jobs whose energy is measured: ordinary ones, which use all of the core and succeed."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from random import Random
from typing import Any

from ...model import Design, Request, Status
from ...model.jobs import GCD, POLY, VDF
from ...model.poly import Ring
from ...model.stimulus.polynomials import any_residues
from ...model.stimulus.squarings import squarings
from ...model.vdf import VdfRequest


def ordinary_jobs(design: Design, random: Random) -> Iterator[Any]:
    """Random requests without end, in constant time if the core has that."""
    for request in _SOURCES[design.job](design, random):
        if design.model(request).status == Status.OK:
            yield request


def _integers(design: Design, random: Random) -> Iterator[Request]:
    while True:
        modulus = random.getrandbits(design.width) | 1 << design.width - 1 | 1
        modulus = design.built_in_modulus or modulus
        request = Request(random.randrange(modulus), modulus, constant_time=design.has_mode)
        yield replace(request, scale=random.randrange(modulus)) if design.with_scale else request


def _polynomials(design: Design, random: Random) -> Iterator[list[int]]:
    ring = Ring.parse(design.ring)
    while True:
        yield any_residues(ring, random)


def _forms(design: Design, random: Random) -> Iterator[VdfRequest]:
    return (request for request in squarings(design, random) if request.iterations)


_SOURCES: Mapping[object, Callable[[Design, Random], Iterator[Any]]] = {
    GCD: _integers,
    POLY: _polynomials,
    VDF: _forms,
}
