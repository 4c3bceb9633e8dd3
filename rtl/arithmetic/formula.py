"""The right-hand sides of a program: sums of shifted numbers and products."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from operator import add, xor
from typing import Any

from amaranth.hdl import Const, Signal, Value, signed

from ..lib.logic import documented


@dataclass(frozen=True, eq=False)
class Term:
    """``±⌊x·y·2^shift⌋``, or the same without ``y``."""

    x: Operand
    y: Variable | None
    shift: Value
    negate: Value


class Formula:
    """A sum of terms, built with ``+``, ``-``, ``<<`` and ``>>``.

    A shift may be an Amaranth value of either sign, and applies to each term. One to the right
    rounds down. It is exact for a product only if each factor is one of the multiplier's digits.
    """

    def __init__(self, *terms: Term) -> None:
        self.terms = terms

    def __add__(self, other: Formula) -> Formula:
        return Formula(*self.terms, *other.terms)

    def __sub__(self, other: Formula) -> Formula:
        return self + -other

    def __neg__(self) -> Formula:
        return self.negated_if(Const(1))

    def __lshift__(self, places: Value | int) -> Formula:
        return Formula(*(replace(t, shift=_fold(add, t.shift, places)) for t in self.terms))

    def __rshift__(self, places: Value | int) -> Formula:
        return self << -places

    def negated_if(self, flag: Value) -> Formula:
        """This formula, or its negative if the bit ``flag`` is high."""
        return Formula(*(replace(t, negate=_fold(xor, t.negate, flag)) for t in self.terms))


class Operand(Formula):
    """Any Amaranth value that a formula reads. It must hold still until it has been read."""

    def __init__(self, value: Value | int, name: str = "constant") -> None:
        self.value, self.name = Value.cast(value), name
        super().__init__(Term(self, None, Const(0), Const(0)))


class Variable(Operand):
    """A signed register that a program writes. Only these can be multiplied.

    Attributes:
        length: The bits of the value below its sign, so 0 for 0 and −1. It is stored with it.
    """

    def __init__(self, name: str, bits: int) -> None:
        super().__init__(Signal(signed(bits + 1), name=name, reset_less=True), name)
        documented(self.value, f"The program's number {name}, signed.")
        self.length = Signal(range(bits + 1), name=f"{name}_length", reset_less=True)

    @property
    def negative(self) -> Value:
        """Whether it is below zero."""
        return self.value[-1]

    @property
    def zero(self) -> Value:
        """Whether it is zero."""
        return (self.length == 0) & ~self.negative

    def __abs__(self) -> Formula:
        return self.negated_if(self.negative)

    def __mul__(self, other: Variable) -> Formula:
        return Formula(Term(self, other, Const(0), Const(0)))


def _fold(operator: Callable[[Any, Any], Any], old: Value, new: Value | int) -> Value:
    """``operator(old, new)``, for an operator whose neutral value is 0, with no idle gates."""
    new = Value.cast(new)
    if isinstance(old, Const) and isinstance(new, Const):
        return Const(operator(old.value, new.value))
    return new if isinstance(old, Const) and old.value == 0 else operator(old, new)


ZERO, ONE = Operand(0, "zero"), Operand(1, "one")
