"""Exact division of a carry-save number by a power of two."""

from amaranth.hdl import Cat, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

#: The bits that a carry-save word has above its value's magnitude, for the shift to read.
GUARD_BITS = 2


class Shift(wiring.Component):
    """Divides a carry-save number by ``2**amount``, in two gate delays and with no clock.

    The input's value must be a multiple of ``2**amount``, and lie in [−2^k, 2^k) for
    k = ``width − GUARD_BITS``. Shifting both words would then still be wrong at both ends.

    At the bottom, the dropped bits and the input's pending carry add up to 0 or to ``2**amount``.
    They reach ``2**amount`` exactly when a word's highest dropped bit is set, so that OR becomes
    the output's pending carry.

    At the top, the words only add up to the value modulo ``2**width``, so neither has a sign of
    its own. But all that lies below the guard bits adds up to less than 2^(k+1), which leaves
    −2, −1 or 0 times 2^k for the guard bits. Their two-bit sum is therefore a true signed number,
    and can be extended.

    Ports:
        i_sum, i_carry: The two words of the number to divide. Its pending carry is not needed.
        o_sum: The quotient's first word, extended by its sign.
        o_carry: The quotient's second word, extended by zeros.
        o_pending: A carry that is still to be added at the quotient's lowest place.
    """

    def __init__(self, width: int, amount: int) -> None:
        if not 1 <= amount <= width - GUARD_BITS:
            raise ValueError(f"cannot shift a {width}-bit carry-save number by {amount}")
        self.amount = amount
        super().__init__(
            {
                "i_sum": In(width),
                "i_carry": In(width),
                "o_sum": Out(width),
                "o_carry": Out(width),
                "o_pending": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        kept = slice(self.amount, -GUARD_BITS)
        top = Signal(GUARD_BITS)
        m.d.comb += [
            top.eq(self.i_sum[-GUARD_BITS:] + self.i_carry[-GUARD_BITS:]),
            self.o_sum.eq(Cat(self.i_sum[kept], top).as_signed()),
            self.o_carry.eq(self.i_carry[kept]),
            self.o_pending.eq(self.i_sum[self.amount - 1] | self.i_carry[self.amount - 1]),
        ]
        return m
