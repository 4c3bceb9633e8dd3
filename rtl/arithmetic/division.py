"""Newton–Raphson division, as routines for a program."""

from amaranth.hdl import Mux, Signal

from .formula import ONE, ZERO, Operand, Variable
from .program import Program

#: The fewest bits in a multiplier's digit with which a division makes headway.
MIN_DIGIT_BITS = 12

# The first estimate of a reciprocal is good to this many bits.
_FIRST_BITS = 3
# A digit of the quotient is this much shorter than the reciprocal, and is found to this many places
# after the point. The reciprocal's relative error, of under 4.5 times 2^−point, then puts it out by
# under 4.5/32, and each of the two numbers that are cut short by 2/32. Rounding allows a half.
_GUARD_BITS = 5


class Division:
    """Divides by one number at a time. Its reciprocal is found once, to a digit's precision.

    Each pass multiplies the remainder's top by that reciprocal, which gives nearly a digit of the
    quotient, rounded to the nearest. So the time follows the quotient's length. ``prepare`` must
    come first.
    """

    _divisor: Variable

    def __init__(self, program: Program) -> None:
        if program.digit_bits < MIN_DIGIT_BITS:
            raise ValueError(
                f"a division needs digits of {MIN_DIGIT_BITS} bits, not {program.digit_bits}"
            )
        self._program = program
        self._point = program.digit_bits - 2
        self.rounds = (-(-self._point // _FIRST_BITS) - 1).bit_length()
        #: The fewest bits by which a pass shortens the remainder.
        self.stride = self._point - _GUARD_BITS - 1
        self._top, self._reciprocal, self._digit = (
            program.number(name, program.digit_bits) for name in ("top", "reciprocal", "digit")
        )
        self._round = Signal(range(self.rounds + 1), name="round", reset_less=True)
        self._place = Signal(range(program.bits + 1), name="place", reset_less=True)

    def prepare(self, divisor: Variable) -> None:
        """Find the reciprocal of a positive ``divisor``, which must stay as it is while in use.

        In fixed point, with the divisor scaled to d in [½, 1): x starts at 3 − 2d, and each round
        of x += x·(1 − d·x) squares its error.
        """
        p, point = self._program, self._point
        d, x, error = self._top, self._reciprocal, self._digit
        self._divisor = divisor
        p.set(d, divisor << (point - divisor.length))
        p.let(self._round, 0)
        p.set(x, (Operand(3, "three") << point) - (d << 1))
        with p.loop() as newton:
            p.set(error, (ONE << point) - (d * x >> point))
            p.set(x, x + (x * error >> point))
            p.let(self._round, self._round + 1)
            p.leave_if(self._round == self.rounds, newton)

    def divide(self, remainder: Variable, quotient: Variable | None = None) -> None:
        """``quotient, remainder = divmod(remainder, divisor)``. The dividend may be negative."""
        p = self._program
        self._passes(remainder, quotient, exact=False)
        with p.when(remainder.negative):
            p.set(remainder, remainder + self._divisor)
            if quotient:
                p.set(quotient, quotient - ONE)

    def divide_exactly(self, dividend: Variable, quotient: Variable) -> None:
        """``quotient = dividend / divisor``, if that is whole. It spoils ``dividend``."""
        self._passes(dividend, quotient, exact=True)

    def _passes(self, remainder: Variable, quotient: Variable | None, *, exact: bool) -> None:
        """Leaves a remainder of either sign, smaller than the divisor, unless ``exact``."""
        p, divisor = self._program, self._divisor
        top, digit, place = self._top, self._digit, self._place
        if quotient:
            p.set(quotient, ZERO)
        with p.loop() as passes:
            excess = remainder.length - divisor.length - self.stride
            p.let(place, Mux(excess < 0, 0, excess))
            cut = divisor.length - _GUARD_BITS
            p.set(top, (remainder >> (cut + place)) + (divisor >> (cut + 1)))
            p.set(digit, top * self._reciprocal >> (self._point + _GUARD_BITS))
            if quotient:
                p.set(quotient, quotient + (digit << place))
            if exact:
                p.leave_if(place == 0, passes)
            p.set(remainder, remainder - (digit * divisor << place))
            if not exact:
                p.leave_if(place == 0, passes)
