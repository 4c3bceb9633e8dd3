# amaranth: UnusedElaboratable=no
"""The plain engine: one half-delta divstep per clock, with ordinary adders."""

from amaranth.hdl import Module, Mux, Signal, signed

from ...model import Design, Status
from ..gcd.counter import IterationCounter
from ..gcd.engine import GcdEngine, drive_status
from ..gcd.operands import is_malformed, job_bits
from ..interface import Stored


class PlainEngine(GcdEngine):
    """Keeps f = d·a and g = e·a modulo b, with d and e in [0, b)."""

    def __init__(self, design: Design) -> None:
        super().__init__(design)
        self.numbers = {name: Signal(signed(design.width + 1), name=name) for name in "fgde"}
        self.max_cycles = self.cycles(design.worst_case())[0]

    def cycles(self, iterations: int) -> range:
        count = iterations + 2 + self.design.extra_cycles
        return range(count, count + 1)

    @property
    def state(self) -> dict[str, Stored]:
        return {name: Stored(number) for name, number in self.numbers.items()}

    def build(self, m: Module) -> None:
        design, request, answer = self.design, self.operands, self.answer
        m.submodules.counter = counter = IterationCounter(design.budget, design.width)
        f, g, d, e = self.numbers.values()
        b, started, bad = Signal(design.width, name="b"), Signal(name="started"), Signal(name="bad")
        eta = Signal(signed(design.worst_case().bit_length() + 1))  # δ − 1/2
        bits = job_bits(design, request.operand_bits)

        with m.If(~started):
            too_wide = ((request.a | request.b) >> bits).any()
            m.d.comb += [counter.restart.eq(1), counter.bits.eq(bits)]
            m.d.sync += [started.eq(1), bad.eq(is_malformed(design, request) | too_wide)]
            m.d.sync += [b.eq(request.b), f.eq(request.b), g.eq(request.a), e.eq(request.b != 1)]
        with m.Elif(~counter.exhausted):
            swap = g[0] & (eta >= 0)
            total = Mux(swap, e - d, e + Mux(g[0], d, 0))
            total = Mux(total < 0, total + b, Mux(total >= b, total - b, total))
            m.d.comb += counter.advance.eq(1)
            m.d.sync += [
                eta.eq(Mux(swap, -eta, eta + 1)),
                f.eq(Mux(swap, g, f)),
                g.eq(Mux(swap, g - f, g + Mux(g[0], f, 0)) >> 1),
                d.eq(Mux(swap, e, d)),
                e.eq((total + Mux(total[0], b, 0)) >> 1),
            ]
        with m.Else():
            waited = Signal(range(design.extra_cycles + 1))
            m.d.sync += waited.eq(waited + 1)
            m.d.comb += self.finishing.eq(waited == design.extra_cycles)

        drive_status(m, answer.status, bad, g != 0, (f != 1) & (f != -1))
        m.d.comb += answer.iterations.eq(counter.count)
        with m.If(answer.status == Status.OK):
            m.d.comb += answer.x.eq(Mux((f < 0) & (d != 0), b - d, d))


ENGINE = PlainEngine
