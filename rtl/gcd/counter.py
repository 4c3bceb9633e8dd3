"""Counting a job's iterations against its limit."""

from amaranth.hdl import Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...model.bounds import Budget


class IterationCounter(wiring.Component):
    """Counts a job's iterations against the budget for its width.

    The limit needs no multiplier, because each iteration subtracts a constant from what the bits
    are worth.

    Args:
        max_count: Makes room to count on past the budget.

    Ports:
        restart: Zeroes the count and reads ``bits``.
        bits: The job's width, which sets the budget.
        advance: Adds one to the count, unless ``restart`` is high.
        count: The iterations since the restart.
        exhausted: High when the count reaches the budget. Past the budget it means nothing.
    """

    def __init__(self, budget: Budget, max_bits: int, max_count: int = 0) -> None:
        self.budget = budget
        self.max_bits = max_bits
        super().__init__(
            {
                "restart": In(1),
                "bits": In(range(max_bits + 1)),
                "advance": In(1),
                "count": Out(range(max(budget.iterations(max_bits), max_count) + 1)),
                "exhausted": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        # One less than the budget that is left, so that the sign bit says when none is.
        offset = self.budget.slack - 1
        most = self.budget.unit * self.max_bits + offset
        remaining = Signal(range(-self.budget.cost, most + 1), reset_less=True)

        with m.If(self.restart):
            m.d.sync += [remaining.eq(self.bits * self.budget.unit + offset), self.count.eq(0)]
        with m.Elif(self.advance):
            m.d.sync += [remaining.eq(remaining - self.budget.cost), self.count.eq(self.count + 1)]
        m.d.comb += self.exhausted.eq(remaining[-1])
        return m
