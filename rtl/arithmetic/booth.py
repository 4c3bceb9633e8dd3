"""A multiplier for numbers that are narrow enough for one tree of adders."""

from amaranth.hdl import Cat, Const, Module, Mux, signed
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..lib.compress import sum_of_multiples
from ..lib.logic import delayed, one_hot, wire


class Booth(wiring.Component):
    """A signed multiplier, which takes a new pair in each cycle.

    y is read as radix-4 digits from −2 to 2, so there is a row for every two of its bits. The first
    cycle sums the rows to two words, and the second adds those.

    Ports:
        x: The factor whose multiples make the rows, signed.
        y: The factor whose digits choose them, signed.
        product: x·y from ``LATENCY`` = 2 cycles ago.
    """

    LATENCY = 2

    def __init__(self, width: int) -> None:
        self.width = width
        factor = In(signed(width))
        super().__init__({"x": factor, "y": factor, "product": Out(signed(2 * width))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        bits = Cat(Const(0, 1), self.y, self.y[-1])
        once = wire(m, "once", self.x, self.width + 1)
        twice = wire(m, "twice", self.x.shift_left(1), self.width + 1)

        rows, ones = [], []
        for place in range(0, self.width, 2):
            low, middle, negative = bits[place : place + 3]
            size = one_hot([(low ^ middle, once), ((low == middle) & (middle ^ negative), twice)])
            size = wire(m, f"size{place}", size)
            rows.append((1 << place, Mux(negative, ~size, size).as_signed()))
            ones += [negative, Const(0, 1)]

        left, right = sum_of_multiples(m, [(1, Cat(ones)), *rows], 2 * self.width)
        total = delayed(m, "left", left) + delayed(m, "right", right)
        m.d.comb += self.product.eq(delayed(m, "total", total[:-1]))
        return m
