"""Rows in RAM that take one step in each pass."""

from itertools import pairwise

from amaranth.hdl import Cat, Module, Mux, Signal, Value
from amaranth.lib import data

from ..lib.logic import delayed, latched, wire
from ..lib.ram import Ram
from .lanes import Lanes
from .pivot import Pivot
from .ram_rows import RamRows
from .sweep import Sweep


class PagedRows(RamRows):
    """Each step reads the rows' words in order, and writes them back through a pipeline.

    ======== ==================================================================================
    Cycle    For one word
    ======== ==================================================================================
    0        The sweep gives its address.
    1        The RAMs answer.
    2        ``a`` and ``b`` enter the lanes. On a swap, ``b`` is written to the upper row.
    2 + n    The sums leave the lanes, whose latency is n.
    3 + n    They are in ``word``, and are written shifted by one place, in which the next word's
             first sum comes in. The first word's head goes to the pivot.
    ======== ==================================================================================

    ``word`` is also the shift register that loads and unloads the rows. Clearing is a step with
    a = b = 0, and unloading one with b = 0 and the closing factor.
    """

    def elaborate(self, platform: object) -> Module:
        m = Module()
        bits, width = self.ring.bits, self.ring.bits * self.lanes
        m.submodules.sweep = sweep = Sweep(self.schedule)
        m.submodules.lanes = lanes = Lanes(self.ring, self.lanes)
        m.submodules.pivot = pivot = Pivot(self.ring)
        m.submodules.upper = upper = Ram(width=width, depth=sweep.depth)
        m.submodules.lower = lower = Ram(width=width, depth=sweep.depth)
        slots = _slots(m, sweep, 4 + lanes.latency)

        # Cycles 0 and 1.
        m.d.comb += [upper.read_address.eq(sweep.address), lower.read_address.eq(sweep.address)]
        # A factor of 0 would do, but in a simulator 0 times an unknown word is unknown.
        a = delayed(m, "a", Mux(sweep.clearing, 0, upper.read_data))
        b = delayed(m, "b", Mux(slots[1].without_b, 0, lower.read_data))
        next_factor, swap = self._decision(m, pivot, slots[1].address == 0)

        # Cycle 2.
        m.d.comb += [
            lanes.next_factor.eq(next_factor),
            lanes.a.eq(a),
            lanes.b.eq(b),
            upper.write_enable.eq(slots[2].valid & (swap | sweep.clearing)),
            upper.write_address.eq(slots[2].address),
            upper.write_data.eq(b | self._word(self.first_upper, slots[2].address, sweep.clearing)),
        ]

        # Cycles 2 + n and 3 + n.
        word = Signal(width, reset_less=True)
        written = slots[-1]
        shift, fetch, filled = self._transfer(m, sweep)
        following = Mux(written.last, 0, lanes.sums[:bits])
        entering = Mux(sweep.loading, Mux(self.push, self.coefficient, 0), following)
        shifted = wire(m, "shifted", Cat(word[bits:], entering))
        with m.If(slots[-2].valid | fetch):
            m.d.sync += word.eq(lanes.sums)
        with m.Elif(shift):
            m.d.sync += word.eq(shifted)

        address = wire(m, "write_address", Mux(sweep.loading, sweep.address, written.address))
        writing = wire(m, "writing", written.valid | filled)
        preparing = sweep.clearing | sweep.loading
        m.d.comb += [
            lower.write_enable.eq(writing),
            lower.write_address.eq(address),
            lower.write_data.eq(shifted | self._word(self.first_lower, address, preparing)),
            pivot.decide.eq(writing & (address == 0) & ~sweep.clearing),
            pivot.closing.eq(sweep.closing),
            pivot.head.eq(shifted[:bits]),
            self.inverse.payload.eq(word[:bits]),
            self.invertible.eq(pivot.invertible),
        ]
        return m

    def _decision(self, m: Module, pivot: Pivot, first_word: Value) -> tuple[Value, Value]:
        """The factor of the word in cycle 1, and the swap of the one in cycle 2.

        The pivot decides on the next step before this one ends, so that answer has to wait.
        """
        waiting = latched(m, "next_decision", Cat(pivot.factor, pivot.swap), pivot.decided)
        held = Signal(len(waiting), name="decision")
        coming = Mux(first_word, waiting, held)
        m.d.sync += held.eq(coming)
        return coming[:-1], held[-1]


def _slots(m: Module, sweep: Sweep, count: int) -> list[data.View]:
    """What the pipeline knows about the word in each of its cycles."""
    layout = data.StructLayout(
        {"address": len(sweep.address), "valid": 1, "last": 1, "without_b": 1}
    )
    slots = [Signal(layout, name=f"slot{cycle}") for cycle in range(count)]
    m.d.comb += [
        slots[0].address.eq(sweep.address),
        slots[0].valid.eq(sweep.sweeping),
        slots[0].last.eq(sweep.last),
        slots[0].without_b.eq(sweep.clearing | sweep.unloading),
    ]
    m.d.sync += [later.eq(earlier) for earlier, later in pairwise(slots)]
    return slots
