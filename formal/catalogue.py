"""Every proof that the project runs, by name.

An engine's are in ``formal/<engine>/catalogue.py``. Each of its ``DESIGNS`` gets its whole
argument, and ``SMALL`` has a narrow design of each kind. Any ``HARNESSES`` and ``CALCULATIONS`` are
proofs that stand alone, such as those of a peripheral.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import Any, TypeVar

from ..model import Design
from ..model.engines import ENGINES
from . import bounds, equivalence
from .argument import argument
from .lib import sums
from .lib.proof import Method, Proof
from .peripheral import catalogue as peripheral

_Item = TypeVar("_Item")


def _of_engines(kind: str, *, optional: bool = False) -> Iterator[tuple[str, Any]]:
    """The items in each engine's table of this name."""
    for engine in ENGINES:
        module = import_module(f".{engine}.catalogue", __package__)
        if hasattr(module, kind) or not optional:
            yield from getattr(module, kind).items()


def _by_name(items: Iterable[tuple[str, _Item]]) -> dict[str, _Item]:
    found: dict[str, _Item] = {}
    for name, item in items:
        if name in found:
            raise ValueError(f"the catalogue has the name {name} twice")
        found[name] = item
    return found


def _alone(method: Method, works: Iterable[tuple[str, Any]]) -> Iterator[Proof]:
    return (Proof(name, method, partial(work)) for name, work in works)


def _proofs() -> Iterator[Proof]:
    shared: set[str] = set()
    for name, design in DESIGNS.items():
        for proof in argument(design):
            if not proof.is_shared:
                yield replace(proof, name=f"{proof.name}-{name}")
            elif proof.name not in shared:
                shared.add(proof.name)
                yield proof
    harnesses = {"sums": partial(sums.against_adders, 3), **peripheral.HARNESSES}
    yield from _alone(Method.SOLVER, [*_of_engines("HARNESSES", optional=True), *harnesses.items()])
    variants = equivalence.variants(_by_name(_of_engines("SMALL")))
    yield from _alone(Method.COMPARISON, variants.items())
    yield from _alone(Method.CALCULATION, _of_engines("CALCULATIONS", optional=True))
    limits = ((f"bounds-{name}", check) for name, check in bounds.checks().items())
    yield from _alone(Method.CALCULATION, (each for each in limits if each[0] not in shared))


DESIGNS: dict[str, Design] = _by_name(_of_engines("DESIGNS"))
PROOFS = _by_name((proof.name, proof) for proof in _proofs())
