"""The Newton–Raphson divider on its own."""

from amaranth.hdl import Module, signed, unsigned
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from .division import Division
from .formula import ZERO
from .machine import Machine
from .program import Program


class Divider(wiring.Component):
    """Divides and rounds down, as ``divmod`` does, one job at a time, on a Toom-3 multiplier.

    The dividend and the quotient have ``width`` bits and a sign. The time depends on the operands'
    lengths.

    Args:
        width: The bits of the divisor.
        digit_bits: The bits that the multiplier takes at once, at least 12.

    Ports:
        request: A division.
        request.valid: Offers a request, which is taken at an edge where ready is high too.
        request.ready: High when the divider can take a request.
        request.dividend: The number to divide, signed.
        request.divisor: The number to divide it by, unsigned.
        result: The division's answer.
        result.valid: Offers a result, until it is taken.
        result.ready: Takes the result, at an edge where valid is high too.
        result.quotient: The quotient, signed and rounded towards minus infinity.
        result.remainder: What is left, in [0, divisor).
        result.by_zero: High if the divisor was zero. The quotient and remainder are then 0.
    """

    def __init__(self, width: int, *, digit_bits: int) -> None:
        if type(width) is not int or width < 1:
            raise ValueError(f"a divider needs at least 1 bit, not {width!r}")
        long, short = signed(width + 1), unsigned(width)
        request = data.StructLayout({"dividend": long, "divisor": short})
        result = data.StructLayout({"quotient": long, "remainder": short, "by_zero": 1})
        super().__init__(
            {"request": In(stream.Signature(request)), "result": Out(stream.Signature(result))}
        )

        p = self._program = Program(max(width, 2 * digit_bits) + 1, digit_bits)
        quotient = p.number("quotient", width + 1)
        remainder = p.number("remainder", width + 1)
        divisor, division = p.number("divisor", width), Division(p)

        job = self.request.payload
        p.take(self.request, {remainder: job.dividend, divisor: job.divisor})
        with p.block() as dividing:
            with p.when(divisor.zero, then_leave=dividing):
                p.set(quotient, ZERO)
                p.set(remainder, ZERO)
            division.prepare(divisor)
            division.divide(remainder, quotient)
        p.offer(
            self.result, quotient=quotient.value, remainder=remainder.value, by_zero=divisor.zero
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.machine = Machine(self._program)
        return m
