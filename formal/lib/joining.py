"""Checking that a design's proofs join up, and finding what those that pass establish."""

from collections import Counter
from collections.abc import Collection, Sequence
from graphlib import CycleError, TopologicalSorter

from .errors import NotProvedError
from .proof import Proof


def check_joins(proofs: Sequence[Proof]) -> None:
    """Each fact that a proof assumes comes from exactly one proof, and none rests on itself.

    Raises:
        NotProvedError: That is not so.
    """
    for kind, items in (
        ("name", [proof.name for proof in proofs]),
        ("fact", [fact for proof in proofs for fact in proof.gives]),
    ):
        for item, count in Counter(items).items():
            if count > 1:
                raise NotProvedError(f"found {count} proofs with the {kind} {item!r}")

    giver = {fact: proof.name for proof in proofs for fact in proof.gives}
    for proof in proofs:
        for fact in (*proof.assumes, *proof.assumes_earlier):
            if fact not in giver:
                raise NotProvedError(f"found that {proof.name} assumes what nothing gives: {fact}")
    try:
        TopologicalSorter({p.name: [giver[fact] for fact in p.assumes] for p in proofs}).prepare()
    except CycleError as error:
        circle = ", ".join(error.args[1][1:])
        raise NotProvedError(f"found proofs that assume each other: {circle}") from None


def check_needed(proofs: Sequence[Proof], goals: Collection[str]) -> None:
    """Some fact in ``goals`` rests on each proof, so that no failure goes without a consequence.

    Raises:
        NotProvedError: That is not so.
    """
    names = {proof.name for proof in proofs}
    reached = {*established(proofs, names)}.intersection(goals)
    for proof in proofs:
        if reached.issubset(established(proofs, names - {proof.name})):
            raise NotProvedError(f"found that no promise rests on {proof.name}")


def established(proofs: Sequence[Proof], passed: Collection[str]) -> list[str]:
    """The facts of the proofs that have ``passed``, less any that rest on one that has not."""
    standing = [proof for proof in proofs if proof.name in passed]
    while True:
        facts = [fact for proof in standing for fact in proof.gives]
        kept = [p for p in standing if {*p.assumes, *p.assumes_earlier} <= set(facts)]
        if len(kept) == len(standing):
            return facts
        standing = kept
