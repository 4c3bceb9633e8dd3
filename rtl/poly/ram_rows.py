"""How rows in RAM get their starting values, take the operand and give the result."""

from collections.abc import Sequence

from amaranth.hdl import Const, Module, Mux, Signal, Value

from ..lib.logic import one_hot, wire
from .rows import PolyRows
from .sweep import Sweep


class RamRows(PolyRows):
    """Rows in words of lanes. A shift register, ``word``, stands between them and the ports."""

    def _transfer(self, m: Module, sweep: Sweep) -> tuple[Value, Value, Value]:
        """When ``word`` shifts, when it takes a word to unload, and when loading has filled it."""
        lane = Signal(range(max(self.lanes, 2)), init=self.schedule.lead)
        padding = Signal()
        holding = Signal()
        past_pivot = Signal()
        # The upper row's head is the pivot, and no part of the result.
        leaving = holding & (self.inverse.ready | ~past_pivot)
        shift = wire(m, "shift", self.push | padding | leaving)
        wrap = wire(m, "wrap", shift & (lane == self.lanes - 1))
        fetch = wire(m, "fetch", sweep.unloading & sweep.settled & (wrap | ~holding))
        filled = wire(m, "filled", sweep.loading & wrap)
        ending = wire(m, "ending", (self.push & self.last) | padding)

        m.d.sync += [padding.eq(ending & ~wrap), holding.eq(fetch | (holding & ~wrap))]
        with m.If(shift):
            m.d.sync += lane.eq(Mux(wrap, 0, lane + 1))
        with m.If(holding):
            m.d.sync += past_pivot.eq(1)
        m.d.comb += [
            sweep.advance.eq(filled | fetch),
            sweep.loaded.eq(ending & wrap),
            self.waiting.eq(sweep.loading),
            self.inverse.valid.eq(holding & past_pivot),
        ]
        return shift, fetch, filled

    def _word(self, row: Sequence[int], address: Value, wanted: Value) -> Value:
        """A constant row's word at ``address``, or zero unless it is ``wanted``."""
        words = (self.packed(row[at : at + self.lanes]) for at in range(0, len(row), self.lanes))
        width = self.ring.bits * self.lanes
        return one_hot(
            (wanted & (address == at), Const(word, width)) for at, word in enumerate(words) if word
        )
