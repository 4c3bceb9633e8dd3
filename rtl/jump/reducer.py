"""From the loop's last row to a binary, fully reduced result."""

from amaranth.hdl import Cat, Const, Module, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...model import Design
from ...model.jump import goes_downward
from ..lib.logic import all_equal, all_set
from .binary import pace, to_binary
from .loop import formats


class Reducer(wiring.Component):
    """Turns a row ``f = d·a + m·b`` with −b < d < 2·b into ``gcd = |f|`` and ``0 ≤ x < b``.

    It has no wide adder. Once g is zero every jump leaves row f as it is, so the loop's own adders
    are free to move it along (b, −a). They take b from d, give it back if d was negative, and make
    one last move if d − b calls for it. Then the loop rests, and the saved borrows are taken off.
    Where the model's multiples go downward, −2·b < d < b, and the first two moves change places.

    For a negative f, each number is read as 1 less, so that inverting its bits negates it. If b is
    zero, f must be positive, and the row is left as it is.

    Ports:
        start: Begins the job's one reduction.
        b: The second operand, which must hold still from two cycles before ``start``.
        f: The row's value as a word less its borrows, from the cycle with ``start``.
        d: Its coefficient of a as a word less its borrows, from the cycle after ``start``.
        m: Its coefficient of b as a word less its borrows, from the cycle after ``start``.
        add: Has the loop add (b, −a) to the coefficients in the next cycle.
        subtract: Has it subtract them instead.
        rest: Has it keep every bit of the row as it is, from the next cycle on. It stays high.
        done: High in the cycle in which the outputs are valid.
        coprime: High if f is ±1. It is valid from two cycles after ``start``.
        negate: High if the bits of the three numbers are still to be inverted.
        gcd: The magnitude of f.
        x: The reduced coefficient of a.
        y: The coefficient of b that goes with it, in two's complement.

    Attributes:
        latency: The cycles from ``start`` to ``done``.
    """

    def __init__(self, design: Design) -> None:
        self.design = design
        self.pace = pace(design)
        self.latency = 4 + 2 * self.pace.before + self.pace.after
        members = {"start": In(1), "x": Out(design.width)}
        members |= {letters[0]: In(number.layout()) for letters, number in formats(design).items()}
        members |= dict.fromkeys(("add", "subtract", "rest", "done", "coprime", "negate"), Out(1))
        if not design.inverse_only:
            members |= {"b": In(design.width), "gcd": Out(design.width), "y": Out(design.width + 1)}
        super().__init__(members)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        stage, negate = Signal(self.latency, name="stage"), self.negate
        # The cycles in which the signs of d and of d after the first move are known.
        second, third = stage[self.pace.before :][:2]
        m.d.sync += [stage.eq(Cat(self.start, stage)), self.rest.eq(self.rest | third)]
        m.d.comb += self.done.eq(stage[-1])

        def give(result: Value, letters: str) -> Value:
            """Drives ``result`` from a column's entry. Is that negative, as far as is known yet?"""
            name, form = letters[0], formats(self.design)[letters]
            bits, sign = to_binary(m, name, form, getattr(self, name), self.pace, negate)
            m.d.comb += result.eq(bits)
            return sign

        below = give(self.x, "de")
        if self.design.inverse_only:
            m.d.sync += negate.eq(self.f.word[1])  # Only 1 and −1 matter.
            moves = Const(1)
        else:
            give(self.y, "mn")
            # f is odd, so taking 1 from it cannot change its sign.
            m.d.sync += negate.eq(give(self.gcd, "fg"))
            moves = ~all_set(m, "b_is_zero", ~self.b)

        if goes_downward(self.design):
            add, subtract = self.start, second & ~below
        else:
            add, subtract = second & below, self.start
        # The last move must land d in [0, b), or in [−b, 0) if its bits are to be inverted.
        m.d.comb += [
            self.add.eq(moves & (add | (third & below & ~negate))),
            self.subtract.eq(moves & (subtract | (third & ~below & negate))),
            self.coprime.eq(self._is_unit(m)),
        ]
        return m

    def _is_unit(self, m: Module) -> Value:
        """Whether f was ±1, two cycles ago."""
        form = formats(self.design)["fg"]
        f = form.carry_save(m, "f", self.f)
        # Above a digit's two lowest places, matching −1 only asks each bit to equal the one below.
        matches, bits = f.matches(-1), []
        for digit in form.digits:
            bits.append(matches[digit.start : digit.stop][:2])
            if len(digit) > 2:
                bits.append(all_equal(f.sum[digit.start + 1 : digit.stop]))
        return all_set(m, "is_one", f.matches(1)) | all_set(m, "is_minus_one", Cat(bits))
