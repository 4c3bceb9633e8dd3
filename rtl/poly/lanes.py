"""The engine's one operation, b + factor·a modulo a prime, on many coefficients at once."""

from amaranth.hdl import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...model.poly import Ring
from ...model.poly.schedule import lane_latency
from ..lib.logic import copied, delayed, pieces, wire
from ..lib.table import table

#: The inputs of a table: those of an FPGA's smallest logic cell.
_TABLE_BITS = 4
#: The multipliers that share one register of the factor. An FPGA's lie far apart.
_LANES_PER_COPY = 4


class Lanes(wiring.Component):
    """``sums`` is ``b + factor * a`` modulo a prime, in each of several lanes.

    A word is its lanes' residues side by side, the first in the lowest bits.

    Ports:
        next_factor: The factor of every lane. It has far to go, so it comes a cycle early.
        a: The residues to multiply.
        b: The residues to add to the products.
        sums: The results, the lanes' ``latency`` after a and b. Primes 2 and 3 have none.
    """

    def __init__(self, ring: Ring, count: int) -> None:
        self.prime, self.bits, self.count = ring.prime, ring.bits, count
        self.latency = lane_latency(ring)
        word = ring.bits * count
        super().__init__(
            {"next_factor": In(ring.bits), "a": In(word), "b": In(word), "sums": Out(word)}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        if self.prime == 2:
            sums = self.b ^ Mux(delayed(m, "factor", self.next_factor), self.a, 0)
        elif self.prime == 3:
            sums = self._ternary(m, delayed(m, "factor", self.next_factor))
        else:
            factors = copied(m, "factor", self.next_factor, -(-self.count // _LANES_PER_COPY))
            pairs = zip(pieces(self.a, self.bits), pieces(self.b, self.bits), strict=True)
            sums = Cat(
                self._lane(m, f"lane{index}", factors[index // _LANES_PER_COPY], a, b)
                for index, (a, b) in enumerate(pairs)
            )
        m.d.comb += self.sums.eq(sums)
        return m

    def _ternary(self, m: Module, factor: Value) -> Value:
        """A residue's low bit says 1 and its high bit −1, so exchanging them negates it."""
        lows = Const(int("01" * self.count, 2), len(self.a))

        def negated(word: Value) -> Value:
            return (word & lows).shift_left(1)[:-1] | (word.shift_right(1) & lows)

        def where_zero(word: Value) -> Value:
            return ~(word | negated(word))

        (plus, minus), a, b = factor, self.a, self.b
        product = wire(m, "product", Mux(plus, a, 0) | Mux(minus, negated(a), 0))
        # 1 + 1 = −1, and −1 − 1 = 1.
        return (product & where_zero(b)) | (b & where_zero(product)) | negated(product & b)

    def _lane(self, m: Module, name: str, factor: Value, a: Value, b: Value) -> Value:
        """One multiplier. Tables say what the high bits of its product are worth modulo q."""
        q, bits = self.prime, self.bits

        def stage(what: str, value: Value, most: int) -> Signal:
            return delayed(m, f"{name}_{what}", value[: most.bit_length()])

        def worth(digit: Value, place: int, offset: int = 0) -> Value:
            """Its residue, plus ``offset``, in one more bit than a residue has."""
            return table(lambda n: ((n << place) % q + offset) % (2 << bits), [digit])

        product = stage("product", factor * a, (q - 1) ** 2)
        terms = [(product[:bits], (1 << bits) - 1), (stage("b", b, q - 1), q - 1)]
        for place in range(bits, len(product), _TABLE_BITS):
            terms.append((worth(product[place : place + _TABLE_BITS], place), q - 1))

        # The pairs share out the tables, since an adder's cell can take in one small function.
        half = -(-len(terms) // 2)
        pairs = []
        for index in range(half):
            values, bounds = zip(*terms[index::half], strict=True)
            pairs.append(stage(f"pair{index}", sum(values[1:], values[0]), sum(bounds)))
        total = stage("total", sum(pairs[1:], pairs[0]), sum(most for _, most in terms))

        # The low part is below q, so with the high part's worth it is below 2q.
        low, high = total[: bits - 1], total[bits - 1 :]
        less_q = wire(m, f"{name}_less_q", low + worth(high, bits - 1, -q), bits + 1)
        return stage("sum", Mux(less_q[-1], low + worth(high, bits - 1), less_q), q - 1)
