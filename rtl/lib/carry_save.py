"""Signed numbers that add and subtract without propagating a carry."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from amaranth.hdl import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import Out

from .logic import one_hot, wire
from .shift import Shift


@dataclass(frozen=True, eq=False)
class CarrySave:
    """The number ``sum + carry + pending`` modulo ``2**width``, read as two's complement.

    ``pending`` is a single bit: a carry into the lowest place that is not yet added. It holds the
    +1 of a subtraction, or the carry that a shift dropped, until the next adder has room for it.

    Every operator builds its gates in the module ``m``, and names its wires after its operands.
    None has a delay that grows with the width. Operands must have the same width.
    """

    m: Module
    name: str
    sum: Value
    carry: Value
    pending: Value

    @staticmethod
    def signature(width: int) -> wiring.Signature:
        """The ports that take a carry-save number from one component to another."""
        return wiring.Signature({"sum": Out(width), "carry": Out(width), "pending": Out(1)})

    @classmethod
    def at(cls, m: Module, name: str, port: wiring.PureInterface) -> CarrySave:
        """The number on a port that has :meth:`signature`."""
        return cls(m, name, port.sum, port.carry, port.pending)

    @classmethod
    def signal(cls, m: Module, name: str, width: int) -> CarrySave:
        """New signals. As registers they have no reset, since each job loads them."""
        parts = {"sum": width, "carry": width, "pending": 1}
        signals = (Signal(n, name=f"{name}_{part}", reset_less=True) for part, n in parts.items())
        return cls(m, name, *signals)

    @staticmethod
    def select(name: str, choices: Sequence[tuple[Value, CarrySave]]) -> CarrySave:
        """The number whose select line is high, or zero if none is. At most one may be."""
        return choices[0][1]._derive(
            name,
            one_hot((select, number.sum) for select, number in choices),
            one_hot((select, number.carry) for select, number in choices),
            one_hot((select, number.pending) for select, number in choices),
        )

    @property
    def width(self) -> int:
        """The bits in each of the two words."""
        return len(self.sum)

    def eq(self, other: CarrySave) -> list[object]:
        """The statements that assign ``other``. A narrower target takes it modulo its width."""
        if other.width < self.width:
            raise ValueError(f"cannot widen {other.name} from {other.width} to {self.width} bits")
        return [self.sum.eq(other.sum), self.carry.eq(other.carry), self.pending.eq(other.pending)]

    def drive(self, port: wiring.PureInterface) -> list[object]:
        """The statements that put this number on a port, as :meth:`eq` would."""
        return CarrySave.at(self.m, "a port", port).eq(self)

    def cut(self, width: int) -> CarrySave:
        """The number modulo ``2**width``."""
        return CarrySave(self.m, self.name, self.sum[:width], self.carry[:width], self.pending)

    def __add__(self, other: CarrySave) -> CarrySave:
        return self._compress(f"{self.name}_plus_{other.name}", other, Const(0, 1))

    def __sub__(self, other: CarrySave) -> CarrySave:
        return self._compress(f"{self.name}_minus_{other.name}", ~other, Const(1, 1))

    def __invert__(self) -> CarrySave:
        """``−self − 1``, as for an ordinary integer."""
        return self._derive(f"not_{self.name}", ~self.sum, ~self.carry, ~self.pending)

    def __rshift__(self, amount: int) -> CarrySave:
        """The exact quotient by ``2**amount``, under the preconditions of :class:`Shift`."""
        name = f"{self.name}_over_{1 << amount}"
        self.m.submodules[name] = shift = Shift(self.width, amount)
        self.m.d.comb += [shift.i_sum.eq(self.sum), shift.i_carry.eq(self.carry)]
        return CarrySave(self.m, name, shift.o_sum, shift.o_carry, shift.o_pending)

    def plus_or_minus(self, other: CarrySave, subtract: Value) -> CarrySave:
        """``self − other`` if ``subtract`` is high, else ``self + other``, from one adder."""
        term = other._derive(
            f"signed_{other.name}",
            Mux(subtract, ~other.sum, other.sum),
            Mux(subtract, ~other.carry, other.carry),
            subtract ^ other.pending,
        )
        return self._compress(f"{self.name}_with_{other.name}", term, subtract)

    def plus_word(self, name: str, word: Value, pending: Value) -> CarrySave:
        """``self + word + pending``, from one row of full adders."""
        odd = wire(self.m, f"{name}_odd", self.sum ^ word)
        majority = (odd & self.carry) | (self.sum & word)
        return self._derive(name, odd ^ self.carry, Cat(self.pending, majority), pending)

    def low(self, bits: int) -> Value:
        """The lowest ``bits`` in plain binary. This does propagate a carry, so keep them few."""
        total = self.sum[:bits] + self.carry[:bits] + self.pending
        return wire(self.m, f"{self.name}_low", total, bits)

    def matches(self, constant: int) -> Value:
        """A word of all ones exactly when the number equals ``constant``.

        If a place's result bit is as wanted, its carry out follows from its own two bits. So each
        place can check the carry that it needs against its neighbour alone (Cortadella and
        Llabería, 1992).
        """
        wanted = Const(constant % (1 << self.width), self.width)
        carry_out = (self.sum & self.carry) | ((self.sum | self.carry) & ~wanted)
        return self.sum ^ self.carry ^ ~wanted ^ Cat(self.pending, carry_out[:-1])

    def _compress(self, name: str, other: CarrySave, pending: Value) -> CarrySave:
        """``self + other + pending``, from a row of 4:2 compressors three XOR gates deep."""
        if other.width != self.width:
            raise ValueError(f"{self.name} has {self.width} bits, {other.name} has {other.width}")
        odd = wire(self.m, f"{name}_odd", (self.sum ^ self.carry) ^ (other.sum ^ other.carry))
        majority = (self.sum & self.carry) | ((self.sum | self.carry) & other.sum)
        inner = wire(self.m, f"{name}_inner", Cat(self.pending, majority), self.width)
        outer = (odd & inner) | (~odd & other.carry)
        return self._derive(name, odd ^ inner, Cat(other.pending, outer), pending)

    def _derive(self, name: str, sum: Value, carry: Value, pending: Value) -> CarrySave:
        number = CarrySave.signal(self.m, name, self.width)
        self.m.d.comb += number.eq(CarrySave(self.m, name, sum, carry, pending))
        return number
