"""Exact division by 3."""

from amaranth.hdl import Module, Value, signed
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..lib.logic import wire


class Third(wiring.Component):
    """``quotient = dividend / 3`` for a multiple of 3, with no clock and in logarithmic depth.

    Multiplying the quotient by 3 in base 4 would send a carry of 0, 1 or 2 into each digit. Since 4
    is 1 modulo 3, that carry is minus the sum of the dividend's lower digits, modulo 3. So a prefix
    tree finds every carry at once. As 3 is −1 modulo 4, each digit of the quotient is its carry
    less the dividend's digit.

    A word of residues is two words, ``ones`` and ``twos``, with a digit's bits at its even place.

    Ports:
        dividend: A signed multiple of 3.
        quotient: A third of it, signed.
    """

    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__({"dividend": In(signed(width)), "quotient": Out(signed(width))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        even = sum(1 << place for place in range(0, self.width, 2))
        bits = self.dividend.as_unsigned()
        low = wire(m, "low", bits & even, self.width)
        high = wire(m, "high", bits.shift_right(1) & even, self.width)

        def above(word: Value, digits: int) -> Value:
            return word.shift_left(2 * digits)[: self.width]

        ones, twos = above(low & ~high, 1), above(high & ~low, 1)
        for level in range((even.bit_count() - 1).bit_length()):
            far_ones, far_twos = above(ones, 1 << level), above(twos, 1 << level)
            differ = wire(m, f"differ{level}", (ones | far_twos) ^ (twos | far_ones))
            ones, twos = (
                wire(m, f"ones{level}", (twos | far_twos) ^ differ),
                wire(m, f"twos{level}", (ones | far_ones) ^ differ),
            )

        # The carry is the sum's negative, so `twos` is its low bit and `ones` its high one.
        borrow = low & ~twos
        m.d.comb += self.quotient.eq((twos ^ low) | (ones ^ high ^ borrow).shift_left(1))
        return m
