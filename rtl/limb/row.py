"""The multipliers and adders for one row of a matrix."""

from collections.abc import Sequence

from amaranth.hdl import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...model.limb.schedule import FETCHED, LIMB_BITS, Arrangement
from ..lib.logic import copied, delayed_by, pieces, wire
from .formats import FACTOR, SPARE_BITS, line_shape
from .product import SUM_BITS, product, summand


class MatrixRow(wiring.Component):
    """Gives (p·x + q·y − k·m) / 2^16, a line at a time from the lowest.

    The multiple k is the one that makes the division exact. A row that only ever works on f and g
    needs none, and is built without the modulus. With several turns, the row works on that many
    numbers in rotation, and so keeps as many carries and multiples. Between passes, x, y and the
    modulus must be zero.

    Ports:
        load: Takes ``p`` and ``q``, for this cycle's lines and those that follow.
        p, q: The row's entries.
        x, y: A line of each of the two numbers.
        first: Those lines are the numbers' lowest.
        continuing: They are lines of the numbers, and not their lowest.
        modulus: That line of m, in the cycle in which p·x and q·y have been added.
        reciprocal: 1/m modulo 2^16.
        more: With its lowest line, how many times 2^16 to add to a k of 0, signed.
        lowest: The result's lowest limb, well ahead of its line.
        line: A line of the result.

    Attributes:
        latency: The cycles from ``x`` and ``y`` to that ``line``.
    """

    def __init__(self, shape: Arrangement, *, with_modulus: bool) -> None:
        self._shape, self._with_modulus = shape, with_modulus
        self._joined = (shape.corrected if with_modulus else shape.summed) + shape.joining - FETCHED
        self.latency = self._joined + 1 + shape.turns
        line = line_shape(shape)
        modular = {"modulus": LIMB_BITS * shape.lanes, "reciprocal": LIMB_BITS, "more": 2}
        super().__init__(
            {
                **{name: In(1) for name in ("load", "first", "continuing")},
                "p": In(FACTOR),
                "q": In(FACTOR),
                "x": In(line),
                "y": In(line),
                **{name: In(width) for name, width in modular.items() if with_modulus},
                "lowest": Out(LIMB_BITS),
                "line": Out(line),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        by_p, by_q = self._products(m, "p", "x"), self._products(m, "q", "y")
        sums = [
            summand(m, f"sum{lane}", left + right)
            for lane, (left, right) in enumerate(zip(by_p, by_q, strict=True))
        ]
        self._show_lowest(m, sums)
        if self._with_modulus:
            sums = self._corrected(m, sums)
        self._accumulate(m, _joined(m, sums))
        return m

    def _products(self, m: Module, entry: str, number: str) -> list[Signal]:
        """Each multiplier lies between registers of its own, which can be placed beside it."""
        line, lanes = getattr(self, number), self._shape.lanes
        top = LIMB_BITS * (lanes - 1)
        with m.If(self.load):
            factors = copied(m, entry, getattr(self, entry), lanes)
        products = []
        for lane, limb in enumerate([*pieces(line[:top], LIMB_BITS), line[top:].as_signed()]):
            (held,) = copied(m, f"{number}{lane}", limb, 1)
            products.append(product(m, f"{entry}{number}{lane}", self._shape, factors[lane], held))
        return products

    def _show_lowest(self, m: Module, sums: Sequence[Signal]) -> None:
        """For f and g the lowest limb of the sum is zero, so it gives the next no carry."""
        below = sums[0][LIMB_BITS : 2 * LIMB_BITS]
        if len(sums) == 1:
            below = delayed_by(m, "below", below, self._shape.turns)
        m.d.comb += self.lowest.eq(below + sums[min(1, len(sums) - 1)][:LIMB_BITS])

    def _corrected(self, m: Module, sums: Sequence[Signal]) -> list[Signal]:
        """The ``sums`` less k·m."""
        (reciprocal,) = copied(m, "reciprocal", self.reciprocal, 1)
        low = wire(m, "low_multiple", sums[0][:LIMB_BITS] * reciprocal, LIMB_BITS)
        found = Cat(low, low[-1].replicate(2) | self.more)
        multiple = Signal(FACTOR)
        kept = delayed_by(m, "multiple", multiple, self._shape.turns - 1)
        is_first = delayed_by(m, "first", self.first, self._shape.summed - FETCHED)
        m.d.sync += multiple.eq(Mux(is_first, found, kept))

        corrected = []
        for lane, limb in enumerate(pieces(self.modulus, LIMB_BITS)):
            (held,) = copied(m, f"m{lane}", limb, 1)
            taken = product(m, f"km{lane}", self._shape, multiple, held)
            total = delayed_by(m, f"sum{lane}", sums[lane], 1 + self._shape.multiplying)
            corrected.append(summand(m, f"corrected{lane}", total - taken))
        return corrected

    def _accumulate(self, m: Module, total: Value) -> None:
        """Adds each line's carry to the next, and drops the lowest limb of the whole.

        A number's last carry is its top limb. The limb that the next pass drops is zero, so the top
        limb goes out in its place, and passes need no cycle between them.
        """
        turns, line_bits = self._shape.turns, LIMB_BITS * self._shape.lanes
        continuing = delayed_by(m, "continuing", self.continuing, self._joined)
        running = Signal(total.shape())
        previous = delayed_by(m, "running", running, turns - 1)
        limb, above = previous[line_bits:][:LIMB_BITS], previous[line_bits + LIMB_BITS :]
        spare = Signal(SPARE_BITS)
        m.d.sync += [
            running.eq(total + Cat(limb, Mux(continuing, above, 0)).as_signed()),
            spare.eq(Mux(continuing, 0, above)),
        ]
        lower = Const(0, 0)
        if line_bits > LIMB_BITS:
            lower = delayed_by(m, "lower", previous[LIMB_BITS:line_bits], 1)
        m.d.comb += self.line.eq(Cat(lower, running[:LIMB_BITS], spare))


def _joined(m: Module, sums: Sequence[Value]) -> Value:
    """The lanes' ``sums`` at their weights, added in pairs with a cycle for each level."""
    span = 1
    while len(sums) > 1:
        shift, pairs = LIMB_BITS * span, enumerate(zip(sums[::2], sums[1::2], strict=True))
        span *= 2
        sums = [
            summand(
                m,
                f"lanes{index * span}_to_{(index + 1) * span - 1}",
                Cat(low[:shift], low[shift:].as_signed() + high),
                SUM_BITS + LIMB_BITS * (span - 1),
            )
            for index, (low, high) in pairs
        ]
    return sums[0]
