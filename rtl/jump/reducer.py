"""From the loop's last row to a binary, fully reduced result."""

from dataclasses import replace

from amaranth.hdl import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..lib.carry_save import CarrySave
from ..lib.logic import all_set, copied, delayed
from ..lib.resolve import resolve
from .slot import select_term, slices

# The multiples of (b, −a) that the row can need. Each has a select line.
_MULTIPLES = (1, -1, -2)


def _lines_for(multiple: int) -> int:
    return 1 << _MULTIPLES.index(multiple) if multiple else 0


class Reducer(wiring.Component):
    """Turns a row ``f = d·a + m·b`` with −b < d < 2·b into ``gcd = |f|`` and ``0 ≤ x < b``.

    The ``pending`` bits must be 1. If b is zero, f must be positive, and the row is left as it is.

    One adder finds the sign of d, then that of d − b, and then adds the multiple of b that they
    call for. For a negative f, each sum is 1 less and its bits come out inverted, so negating takes
    no time of its own. ``slowly`` gives the last sum one more cycle, to suit a short period.

    Ports:
        start: Begins a reduction.
        a, b: The operands, which must hold still from the cycle before ``start``.
        f: The row's value in carry-save form, held still from the cycle with ``start``.
        d: Its coefficient of a in carry-save form, held still from the cycle after ``start``.
        m: Its coefficient of b in carry-save form, held still from the cycle after ``start``.
        done: High in the cycle in which the outputs are valid: 5 after ``start``, or 6 if slowly.
        coprime: High if f is ±1. It is valid from two cycles after ``start``.
        gcd: The magnitude of f.
        x: The reduced coefficient of a.
        y: The coefficient of b that goes with it, in two's complement.
    """

    def __init__(self, width: int, *, inverse_only: bool, slowly: bool) -> None:
        self.inverse_only, self.slowly = inverse_only, slowly
        self.latency = 5 + slowly
        members = {
            "start": In(1),
            "b": In(width),
            "f": In(CarrySave.signature(width + 1)),
            "d": In(CarrySave.signature(width + 2)),
            "done": Out(1),
            "coprime": Out(1),
            "x": Out(width),
        }
        if not inverse_only:
            members |= {"a": In(width), "m": In(CarrySave.signature(width + 2))}
            members |= {"gcd": Out(width), "y": Out(width + 1)}
        super().__init__(members)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        stage = Signal(self.latency)
        next_negate = Signal()
        next_multiple = Signal(len(_MULTIPLES))
        negate, invert = copied(m, "negate", next_negate, 2)
        places = slices(range(len(self.d.sum)))
        multiples = copied(m, "multiple", next_multiple, len(places))
        m.d.sync += stage.eq(Cat(self.start, stage))
        m.d.comb += self.done.eq(stage[-1])

        def give(result: Value, name: str, step: Value | None = None, sign: int = 1) -> Value:
            """Drives ``result`` with ±(a number + sign·multiple·step). Is that sum negative?"""
            number = CarrySave.at(m, name, getattr(self, name))
            spare = number.pending & ~negate
            if step is None:
                total = replace(number, pending=spare)
            else:
                terms = [(sign * k, step) for k in _MULTIPLES]
                word, one = select_term(
                    m, f"{name}_step", terms, list(zip(multiples, places, strict=True))
                )
                total = replace(number, pending=one).plus_word(f"{name}_total", word, spare)
            bits, negative = resolve(total, slowly=self.slowly)
            m.d.comb += result.eq(Mux(invert, ~bits, bits))
            return negative

        f = CarrySave.at(m, "f", self.f)
        is_one = all_set(m, "is_one", f.matches(1))
        m.d.comb += self.coprime.eq(is_one | all_set(m, "is_minus_one", f.matches(-1)))
        below = give(self.x, "d", self.b)
        if self.inverse_only:
            m.d.comb += next_negate.eq(f.low(2)[1])
            b_is_zero = Const(0)
        else:
            give(self.y, "m", self.a, -1)
            # f is odd, so taking 1 from it cannot change its sign.
            m.d.comb += next_negate.eq(give(self.gcd, "f") & ~self.start)
            b_is_zero = all_set(m, "b_is_zero", ~self.b)

        below_zero = delayed(m, "below_zero", below)
        # The sum must land in [0, b), or in [−b, 0) if its bits are to be inverted.
        to_positive, to_negative = (
            Mux(below_zero, _lines_for(k + 1), Mux(below, _lines_for(k), _lines_for(k - 1)))
            for k in (0, -1)
        )
        with m.If(self.start | b_is_zero):
            m.d.comb += next_multiple.eq(_lines_for(0))
        with m.Elif(stage[0]):
            m.d.comb += next_multiple.eq(_lines_for(-1))
        with m.Elif(stage[2]):
            m.d.comb += next_multiple.eq(Mux(negate, to_negative, to_positive))
        with m.Else():
            m.d.comb += next_multiple.eq(multiples[0])
        return m
