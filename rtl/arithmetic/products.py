"""Long products, one pair of digits at a time."""

from amaranth.hdl import Cat, Module, Mux, Signal, Value, signed
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from ..lib.logic import at_most, delayed, one_hot, wire
from .toom import Toom3


class Products(wiring.Component):
    """Turns a product of long factors into terms for the accumulator, one for each pair of digits.

    The lengths say how many digits there are, so short factors take less time.

    Args:
        width: The bits of each factor, with its sign.
        digit_bits: The bits of a digit. Only a factor's top digit has a sign.
        control: The layout of the accumulator's control.

    Ports:
        request: A product to find.
        request.valid: Asks for a product. The fields must hold still until it is ready.
        request.ready: High as the last pair of digits goes to the multiplier.
        request.x.value, request.y.value: A factor, signed.
        request.x.length, request.y.length: The bits below that factor's sign.
        request.control: What the accumulator is to do with the whole product.
        term: A term for the accumulator.
        term.valid: High for one cycle with each term.
        term.ready: Always high.
        term.value: The product of one pair of digits, signed.
        term.control: What the accumulator is to do with this term.
        busy: High while terms are still to come from the multiplier.
    """

    def __init__(self, width: int, digit_bits: int, control: data.StructLayout) -> None:
        self.digit_bits, self.digits = digit_bits, -(-(width - 1) // digit_bits)
        factor = data.StructLayout({"value": signed(width), "length": range(width)})
        request = data.StructLayout({"x": factor, "y": factor, "control": control})
        term = data.StructLayout({"value": signed(2 * digit_bits + 2), "control": control})
        super().__init__(
            {
                "request": In(stream.Signature(request)),
                "term": Out(stream.Signature(term, always_ready=True)),
                "busy": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.multiplier = multiplier = Toom3(self.digit_bits + 1)
        job, pair = self.request.payload, multiplier.request
        i, j = (Signal(range(self.digits), name=f"{name}_digit") for name in "xy")
        x_ends = self._pick(m, "x", job.x, i, pair.payload.x)
        y_ends = self._pick(m, "y", job.y, j, pair.payload.y)
        taken = pair.valid & pair.ready
        with m.If(taken):
            m.d.sync += i.eq(Mux(x_ends, 0, i + 1))
            with m.If(x_ends):
                m.d.sync += j.eq(Mux(y_ends, 0, j + 1))

        control = Signal.like(job.control, name="control")
        m.d.comb += [
            control.eq(job.control),
            control.down.eq(job.control.down - (i + j) * self.digit_bits),
            control.first.eq(job.control.first & (i == 0) & (j == 0)),
            control.last.eq(job.control.last & x_ends & y_ends),
        ]
        late, in_flight = control.as_value(), Signal(Toom3.LATENCY)
        for age in range(Toom3.LATENCY):
            late = delayed(m, f"control{age}", late)
        m.d.sync += in_flight.eq(Cat(taken, in_flight))
        m.d.comb += [
            pair.valid.eq(self.request.valid),
            self.request.ready.eq(pair.ready & x_ends & y_ends),
            self.term.valid.eq(multiplier.result.valid),
            self.term.payload.value.eq(multiplier.result.payload),
            self.term.payload.control.eq(late),
            self.busy.eq(in_flight.any()),
        ]
        return m

    def _pick(self, m: Module, name: str, factor: data.View, index: Value, digit: Value) -> Value:
        """Drives ``digit`` with that digit of ``factor``. Is it the top one?"""
        size = self.digit_bits
        bits = wire(m, f"{name}_bits", factor.value, self.digits * size)
        lines = [index == n for n in range(self.digits)]
        ends = one_hot(
            (line, at_most(factor.length, (n + 1) * size)) for n, line in enumerate(lines)
        )
        ends = wire(m, f"{name}_ends", ends)
        chosen = one_hot((line, bits.word_select(n, size)) for n, line in enumerate(lines))
        m.d.comb += digit.eq(Cat(chosen, ends & factor.value[-1]))
        return ends
