"""All the proofs about one design's Verilog.

An engine's own are ``proofs(design)`` in ``formal/<engine>/argument.py``.
"""

from dataclasses import replace
from importlib import import_module

from ..model import Design
from . import promises
from .equivalence import equivalence
from .lib.joining import check_joins, check_needed
from .lib.proof import Method, Proof, proof, solved
from .ports import upsets
from .ports.secrecy import residue


def argument(design: Design) -> list[Proof]:
    """The proofs, roughly the slowest first.

    Raises:
        NotProvedError: They do not join up, or no promise rests on one of them.
    """
    promised = promises.promises(design)
    kept = [fact for fact in (promises.HIDDEN, promises.WIPED) if fact in promised]
    found: list[Proof] = [
        proof(Method.COMPARISON, equivalence, design, gives=[promises.VERILOG]),
        solved(residue, design, gives=kept),
        *import_module(f".{design.engine}.argument", __package__).proofs(design),
    ]
    if design.self_check:
        # A harness ties the alarm low.
        found = [_assuming(each, upsets.NO_ALARM) for each in found] + upsets.proofs(design)
    check_joins(found)
    check_needed(found, promised)
    return found


def _assuming(proof: Proof, fact: str) -> Proof:
    return (
        replace(proof, assumes=[*proof.assumes, fact]) if proof.method is Method.SOLVER else proof
    )
