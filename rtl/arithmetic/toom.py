"""Toom-3 multiplication: five products of a third of the width, in place of nine."""

from amaranth.hdl import Cat, Module, Signal, Value, signed
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from ..lib.carry_save import CarrySave
from ..lib.compress import sum_of_multiples
from ..lib.logic import complement, delayed, one_hot, wire
from ..lib.resolve import resolve
from .booth import Booth
from .third import Third

# The weights of the three limbs at each point: 2, −1, 0, 1 and infinity. The first two go first, so
# that the division by 3 runs beside the other products.
_POINTS = ((1, 2, 4), (1, -1, 1), (1, 0, 0), (1, 1, 1), (0, 0, 1))


class Toom3(wiring.Component):
    """The product of two signed numbers ``x`` and ``y`` of ``width`` bits.

    Each factor is cut into three limbs, and read as a quadratic in X = 2^limb. A narrow multiplier
    finds the product polynomial at five points, in as many cycles, and those values give it at X.

    Ports:
        request: A pair of factors.
        request.valid: Offers a pair, which is taken at an edge where ready is high too.
        request.ready: High when it can take a pair, which is every ``INTERVAL`` = 5 cycles.
        request.x, request.y: A factor, signed.
        result: The product, signed.
        result.valid: High for one cycle, ``LATENCY`` = 10 edges after the one that took the pair.
        result.ready: Always high.
    """

    INTERVAL = len(_POINTS)
    LATENCY = INTERVAL + Booth.LATENCY + 3

    def __init__(self, width: int) -> None:
        if type(width) is not int or width < 4:
            raise ValueError(f"a Toom-3 multiplier needs at least 4 bits, not {width!r}")
        self.width = width
        self.limb = -(-(width - 1) // 3)
        factors = data.StructLayout({"x": signed(width), "y": signed(width)})
        super().__init__(
            {
                "request": In(stream.Signature(factors)),
                "result": Out(stream.Signature(signed(2 * width), always_ready=True)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        age = Signal(self.LATENCY)  # Bit i is high i + 1 cycles after a pair was taken.
        m.d.sync += age.eq(Cat(self.request.valid & self.request.ready, age))
        m.d.comb += [
            self.request.ready.eq(~age[: self.INTERVAL - 1].any()),
            self.result.valid.eq(age[-1]),
        ]

        m.submodules.pointwise = pointwise = Booth(self.limb + 4)
        for name in "xy":
            factor = Signal(signed(3 * self.limb + 1), name=name, reset_less=True)
            with m.If(self.request.ready):
                m.d.sync += factor.eq(self.request.payload[name])
            value = self._evaluate(factor, age[: self.INTERVAL])[: pointwise.width]
            m.d.comb += getattr(pointwise, name).eq(delayed(m, f"{name}_at_point", value))

        doubled = CarrySave.signal(m, "doubled", 2 * self.width + 2)
        left, right = self._interpolate(m, pointwise.product, doubled.width)
        with m.If(age[-3]):
            m.d.sync += [doubled.sum.eq(left), doubled.carry.eq(right)]
        m.d.comb += doubled.pending.eq(0)
        bits, _ = resolve(doubled)
        m.d.comb += self.result.payload.eq(bits[1:])
        return m

    def _evaluate(self, factor: Value, point: Value) -> Value:
        """The factor's quadratic at the point whose line is high."""
        size = self.limb
        limbs = (factor[:size], factor[size : 2 * size], factor[2 * size :].as_signed())
        total: Value = point[1]  # The only negative weight takes an inverted limb, and this 1.
        for limb, weights in zip(limbs, zip(*_POINTS, strict=True), strict=True):
            choices = []
            for weight in sorted(set(weights) - {0}):
                lines = Cat(line for line, w in zip(point, weights, strict=True) if w == weight)
                term = complement(limb) if weight < 0 else limb.shift_left(weight.bit_length() - 1)
                choices.append((lines.any(), term))
            total += one_hot(choices)
        return total

    def _interpolate(self, m: Module, product: Value, width: int) -> tuple[Value, Value]:
        """Two words for twice the product, in the cycle in which the last point's value arrives."""
        at_infinity = product
        at_1 = delayed(m, "at_1", at_infinity)
        at_0 = delayed(m, "at_0", at_1)
        at_minus_1 = delayed(m, "at_minus_1", at_0)

        # Three cycles sooner, the first two registers held the values at −1 and at 2.
        m.submodules.third = third = Third(len(product))
        m.d.comb += third.dividend.eq(delayed(m, "rise", (at_1 - at_infinity)[: len(product)]))
        slope = delayed(m, "slope", delayed(m, "early_slope", third.quotient))

        # Lagrange's formula, doubled: each value times a polynomial in X, constant term first.
        polynomials = (
            (at_0, (2, -1, -2, 1, 0)),
            (at_1, (0, 2, 1, -1, 0)),
            (at_minus_1, (0, -1, 1, 0, 0)),
            (slope, (0, -1, 0, 1, 0)),
            (at_infinity, (0, 4, -2, -4, 2)),
        )
        terms = [
            (weights[power] << power * self.limb, value)
            for power in range(5)
            for value, weights in polynomials
            if weights[power]
        ]
        left, right = sum_of_multiples(m, terms, width)
        return wire(m, "left", left), wire(m, "right", right)
