"""Checking a request's operands over several cycles, while the loop sets up."""

from amaranth.hdl import Module
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...model import Design
from ..gcd.operands import clear_from, has_odd, job_bits
from ..lib.logic import ALL_SET_LATENCY, all_set, at_most, delayed, wire


class OperandCheck(wiring.Component):
    """Finds the job's width and whether its operands are bad, from inputs that hold still.

    Ports:
        a, b: The operands, unsigned.
        operand_bits: The width that the request says both fit, or 0 for the core's.
        bits: After one cycle, ``operand_bits``, or the core's width in place of 0 or of too much.
        bad: After ``LATENCY`` = 4 cycles, high if the core does not take these parities, an
            operand exceeds ``bits``, or ``operand_bits`` exceeds the core's width.
    """

    LATENCY = 2 + ALL_SET_LATENCY

    def __init__(self, design: Design) -> None:
        self.design = design
        super().__init__(
            {
                "a": In(design.width),
                "b": In(design.width),
                "operand_bits": In(range(design.width + 1)),
                "bits": Out(range(design.width + 1)),
                "bad": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        too_many_bits = delayed(m, "too_many_bits", ~at_most(self.operand_bits, self.design.width))
        m.d.sync += self.bits.eq(job_bits(self.design, self.operand_bits))

        clear = clear_from(m, wire(m, "either", self.a | self.b), self.bits, hold=delayed)
        fits = all_set(m, "fits", clear)

        m.d.comb += self.bad.eq(too_many_bits | ~fits | ~has_odd(self.design, self.a, self.b))
        return m
