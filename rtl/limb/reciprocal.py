"""The inverse of the modulus's lowest limb, from which the multiples of the modulus follow."""

from amaranth.hdl import Cat, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...model.limb.schedule import LIMB_BITS


class LimbReciprocal(wiring.Component):
    """Finds 1/m modulo 2^16, by dividing 1 by m from the lowest bit up.

    Ports:
        load: Takes ``limb``, once in a job.
        limb: The lowest limb of an odd m.
        reciprocal: From the 17th cycle after the load, its inverse modulo 2^16.
    """

    def __init__(self) -> None:
        super().__init__(
            {
                "load": In(1),
                "limb": In(LIMB_BITS),
                # This bit shifts out ahead of the quotient's, and ends the division.
                "reciprocal": Out(LIMB_BITS, init=1 << LIMB_BITS - 1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        half = Signal(LIMB_BITS - 1)
        remainder = Signal(LIMB_BITS, init=1)
        dividing = Signal()
        with m.If(dividing):
            m.d.sync += [
                remainder.eq(remainder[1:] - Mux(remainder[0], half, 0)),
                self.reciprocal.eq(Cat(self.reciprocal[1:], remainder[0])),
                dividing.eq(~self.reciprocal[0]),
            ]
        with m.If(self.load):
            m.d.sync += [half.eq(self.limb[1:]), dividing.eq(1)]
        return m
