"""The phases of a job, and when its loop stops."""

from amaranth.hdl import Cat, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...model import Design
from ..gcd.counter import IterationCounter
from ..gcd.engine import ITERATION_BITS
from ..lib.logic import ALL_SET_LATENCY, delayed_by, wire


class JumpSequencer(wiring.Component):
    """Takes a job through its loop, once.

    The test for a zero g trails the loop. A core that can exit early waits for it, and so runs a
    few iterations too far. They are harmless, since they leave row f as it is. A constant-time
    core does not wait.

    Ports:
        bits: The job's width. It must hold still from ``first`` on.
        asked: The exact count to run, or 0 for the usual one. It must hold still from ``first`` on.
        constant_time: High to run the worst-case count. It must hold still from ``first`` on.
        is_zero: High if g was zero ``ALL_SET_LATENCY`` = 2 cycles ago.
        idle: High up to and in the cycle that takes the job's request.
        first: High in the cycle after that one.
        run: High with ``first``, and then in each cycle that runs one of the job's iterations.
        stop: High for one cycle, which ends the loop.
        fixed: High if the count is fixed, by constant time or by ``asked``.
        converged: High if g ended as zero. It is valid by the end of the reduction after ``stop``.
        iterations: The job's count, without any iterations that ran too far.

    Attributes:
        lag: The cycles by which the decision to stop trails the loop.
        most: The highest count of iterations.
    """

    def __init__(self, design: Design) -> None:
        self.design = design
        self.lag = ALL_SET_LATENCY if design.has_mode else 0
        self.most = design.worst_case()
        if design.with_step_count:
            self.most = (1 << ITERATION_BITS) - 1
        inputs = ("constant_time", "is_zero")
        outputs = ("first", "run", "stop", "fixed", "converged")
        super().__init__(
            {
                "bits": In(range(design.width + 1)),
                "asked": In(ITERATION_BITS),
                **{name: In(1) for name in inputs},
                "idle": Out(1, init=1),
                **{name: Out(1) for name in outputs},
                "iterations": Out(range(self.most + 1)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.counter = counter = IterationCounter(
            self.design.budget, self.design.width, self.most
        )
        # Each phase has a register of its own, since some of them drive whole words.
        starting = Signal(1 + self.lag)
        watching = Signal()
        m.d.sync += [
            self.idle.eq(0),
            starting.eq(Cat(self.idle, starting)),
            watching.eq(starting[-1] | (watching & ~self.stop)),
        ]

        counted = self.asked.any()
        at_limit = wire(m, "at_limit", Mux(counted, counter.count == self.asked, counter.exhausted))
        seen_at_limit = delayed_by(m, "at_limit_after", at_limit, self.lag)
        m.d.comb += [
            self.first.eq(starting[0]),
            self.fixed.eq(self.constant_time | counted),
            self.stop.eq(watching & (seen_at_limit | (self.is_zero & ~self.fixed))),
            counter.restart.eq(self.first),
            counter.bits.eq(self.bits),
            counter.advance.eq(Cat(starting[1:], watching).any() & ~at_limit & ~self.stop),
            self.run.eq(self.first | counter.advance),
        ]

        with m.If(delayed_by(m, "stop_after", self.stop, ALL_SET_LATENCY - self.lag)):
            m.d.sync += self.converged.eq(self.is_zero)
        if self.lag:
            seen_count = delayed_by(m, "count_after", counter.count, self.lag)
            with m.If(watching):
                m.d.sync += self.iterations.eq(seen_count)
        else:
            m.d.comb += self.iterations.eq(counter.count)
        return m
