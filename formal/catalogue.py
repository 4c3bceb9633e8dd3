"""Every proof that the project runs, by name.

An engine's are in ``formal/<engine>/catalogue.py``. Each of its ``DESIGNS`` gets its whole
argument, and ``SMALL`` has a narrow design of each kind. Any ``HARNESSES`` and ``CALCULATIONS`` are
proofs that stand alone, such as those of a peripheral.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import Any

from ..model import Design
from ..model.engines import ENGINES
from . import bounds, equivalence
from .argument import argument
from .lib import sums
from .lib.proof import Method, Proof
from .peripheral import catalogue as peripheral


def _of_engines(kind: str) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for engine in ENGINES:
        found |= vars(import_module(f".{engine}.catalogue", __package__)).get(kind, {})
    return found


def _alone(method: Method, works: Mapping[str, Any]) -> Iterator[Proof]:
    return (Proof(name, method, partial(work)) for name, work in works.items())


def _proofs() -> Iterator[Proof]:
    for name, design in DESIGNS.items():
        for proof in argument(design):
            yield proof if proof.is_shared else replace(proof, name=f"{proof.name}-{name}")
    harnesses = {"sums": partial(sums.against_adders, 3), **peripheral.HARNESSES}
    yield from _alone(Method.SOLVER, _of_engines("HARNESSES") | harnesses)
    yield from _alone(Method.COMPARISON, equivalence.variants(_of_engines("SMALL")))
    limits = {f"bounds-{name}": check for name, check in bounds.checks().items()}
    yield from _alone(Method.CALCULATION, _of_engines("CALCULATIONS") | limits)


DESIGNS: dict[str, Design] = _of_engines("DESIGNS")
PROOFS = {proof.name: proof for proof in _proofs()}
