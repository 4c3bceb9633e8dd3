"""Arithmetic on numbers that come by one digit in each cycle, the lowest first.

A *pass* is the cycles that a whole number takes. Passes follow each other with no gap.
"""

from dataclasses import dataclass
from typing import Self

from amaranth.hdl import Cat, Module, Mux, Signal, Value
from amaranth.lib import data

from ...model import Design
from ..lib.logic import add, delayed, latched, wire

#: A pass takes at most this many cycles. More would make the datapath narrower, but it is
#: already small beside the registers.
MAX_DIGITS = 20
MIN_DIGIT_BITS = 4

#: Marks the cycles that hold a number's lowest digit and its highest.
BEAT = data.StructLayout({"first": 1, "last": 1})


@dataclass(frozen=True)
class DigitFormat:
    """Two's complement numbers of ``digits`` digits, each of ``digit_bits`` bits."""

    digits: int
    digit_bits: int

    @classmethod
    def of(cls, design: Design) -> Self:
        """Room for a coefficient before it is halved: x reaches ±2B, and y reaches ±2(A + 2^n)."""
        needed = design.width + (2 if design.inverse_only else 3)
        digit_bits = max(MIN_DIGIT_BITS, -(-needed // MAX_DIGITS))
        return cls(-(-needed // digit_bits), digit_bits)

    @property
    def bits(self) -> int:
        """The length of a whole number."""
        return self.digits * self.digit_bits


class Serial:
    """Builds operators in ``m``. Each keeps one bit from a digit to the next."""

    def __init__(self, m: Module, beat: data.View) -> None:
        self._m = m
        self._beat = beat

    def add(self, name: str, a: Value, b: Value, carry_in: Value | int = 0) -> Signal:
        """The digits of ``a + b + carry_in``."""
        return wire(self._m, name, self._sum(name, a, b, carry_in), len(a))

    def difference(self, name: str, a: Value, b: Value, *, reverse: Value) -> Signal:
        """The digits of ``a − b``, or of ``b − a``. Those are ``~(~a + b)`` and ``~a + b + 1``."""
        total = self._sum(name, ~a, b, reverse)[:-1]
        return wire(self._m, name, Mux(reverse, total, ~total))

    def less(self, name: str, a: Value, b: Value) -> Value:
        """Whether ``a < b``, unsigned, as far as their digits have come."""
        return self._sum(name, ~a, b, 0)[-1]

    def doubled(self, name: str, a: Value) -> Signal:
        """The digits of ``2·a``."""
        return wire(self._m, name, Cat(self._carry(name, a[-1], 0), a[:-1]))

    def for_next_pass(self, name: str, value: Value) -> Signal:
        """What ``value`` was in the last cycle of the pass before."""
        return latched(self._m, name, value, self._beat.last)

    def _sum(self, name: str, a: Value, b: Value, carry_in: Value | int) -> Signal:
        total = Signal(len(a) + 1, name=f"{name}_total")
        carry = self._carry(name, total[-1], carry_in)
        self._m.d.comb += total.eq(add(a, b, carry))
        return total

    def _carry(self, name: str, leaving: Value, first: Value | int) -> Value:
        """The bit that left the digit before, or ``first`` for the lowest digit."""
        return Mux(self._beat.first, first, delayed(self._m, f"{name}_carry", leaving))
