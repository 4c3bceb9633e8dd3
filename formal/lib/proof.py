"""A proof, with the facts that it assumes and those that it gives.

A fact is a sentence about one design. Two proofs mean the same fact if they have the same words, so
each is a constant that both name.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from typing import Any


class Method(StrEnum):
    """How a proof is checked, which decides what its ``work`` returns."""

    #: It returns a ``Harness``, for SymbiYosys.
    SOLVER = "solver"
    #: It returns a ``Comparison``, for Yosys.
    COMPARISON = "comparison"
    #: It raises unless the facts hold, and returns a line about what it found.
    CALCULATION = "calculation"
    #: It returns the few lines of reasoning from what it assumes to what it gives. No tool checks
    #: those, so they may rest only on those facts and on school mathematics.
    INFERENCE = "inference"


@dataclass(frozen=True)
class Proof:
    """One step of a design's argument.

    Attributes:
        gives: What holds if it passes, and if all that it assumes holds.
        assumes: What another proof must give.
        assumes_earlier: The same, but needed only for earlier cycles. So that proof may lean on
            this one in turn, and the two are an induction over the cycles.
        is_shared: Its name says all that it depends on, so one run serves any design.
    """

    name: str
    method: Method
    work: "partial[Any]"
    gives: Sequence[str] = ()
    assumes: Sequence[str] = ()
    assumes_earlier: Sequence[str] = ()
    is_shared: bool = False


def proof(
    method: Method,
    function: Callable[..., Any],
    *arguments: Any,
    gives: Sequence[str],
    assumes: Sequence[str] = (),
    assumes_earlier: Sequence[str] = (),
    shared_as: str = "",
    **options: Any,
) -> Proof:
    """The proof ``function(*arguments, **options)``, which has the function's name."""
    name = shared_as or function.__name__.replace("_", "-")
    work = partial(function, *arguments, **options)
    return Proof(name, method, work, gives, assumes, assumes_earlier, bool(shared_as))


solved = partial(proof, Method.SOLVER)
calculated = partial(proof, Method.CALCULATION)


def inferred(
    name: str,
    reason: str,
    *,
    gives: Sequence[str],
    assumes: Sequence[str],
    assumes_earlier: Sequence[str] = (),
) -> Proof:
    """A step of reasoning alone."""
    return Proof(name, Method.INFERENCE, partial(str, reason), gives, assumes, assumes_earlier)
