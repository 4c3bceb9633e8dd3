"""The order in which the words of rows in RAM are read. It sees no coefficient."""

from amaranth.hdl import Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...model.poly import Ring
from ...model.poly.rows import step_count
from ...model.poly.schedule import lane_latency, shortest_step, word_count
from ..lib.logic import wire


class Sweep(wiring.Component):
    """Takes a job through clearing, loading, the steps and unloading, from a reset.

    Clearing sweeps every word. A step sweeps only those that ``schedule.visits`` lists for it.

    Ports:
        advance: While loading or unloading, moves the address on. It waits otherwise.
        loaded: Ends the loading, and starts the steps.
        address: The word to sweep, load or unload.
        clearing: High from a reset until the rows have their starting values.
        loading: High while the operand is written to the lower row.
        unloading: High once the steps are over, while the result is read.
        sweeping: High if this cycle's address is a word to read and write back.
        last: Marks a sweep's last word.
        closing: High from the start of the final step.
        settled: While unloading, high once the word has come through the lanes.
    """

    def __init__(self, ring: Ring, lanes: int) -> None:
        self.ring, self.lanes = ring, lanes
        # An address of no bits would not be Verilog.
        self.depth = max(word_count(ring, lanes), 2)
        outputs = ("clearing", "loading", "unloading", "sweeping", "last", "closing", "settled")
        super().__init__(
            {
                "advance": In(1),
                "loaded": In(1),
                "address": Out(range(self.depth)),
                **{name: Out(1) for name in outputs},
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        ring, address = self.ring, self.address
        end_of_head, end_of_row = ring.degree // self.lanes, word_count(ring, self.lanes) - 1
        to_sums = lane_latency(ring) + 2

        timer = Signal(range(shortest_step(ring)))
        m.d.comb += self.settled.eq(timer == 0)
        with m.If(~self.settled):
            m.d.sync += timer.eq(timer - 1)

        starting = Signal()
        bottom, top = self._count_steps(m, starting)

        def start_when_settled() -> None:
            with m.If(~self.settled):
                m.next = "REST"
            with m.Elif(self.closing):
                m.d.sync += [address.eq(0), timer.eq(to_sums)]
                m.next = "UNLOAD"
            with m.Else():
                m.d.comb += starting.eq(1)
                m.d.sync += [address.eq(0), timer.eq(shortest_step(ring) - 1)]
                m.next = "STEP"

        with m.FSM(name="phase"):
            with m.State("CLEAR"):
                m.d.comb += [self.clearing.eq(1), self.sweeping.eq(1)]
                m.d.sync += address.eq(address + 1)
                with m.If(address == end_of_row):
                    m.d.comb += self.last.eq(1)
                    m.d.sync += [address.eq(0), timer.eq(to_sums)]
                    m.next = "FLUSH"
            with m.State("FLUSH"):
                m.d.comb += self.clearing.eq(1)
                with m.If(self.settled):
                    m.next = "LOAD"
            with m.State("LOAD"):
                m.d.comb += self.loading.eq(1)
                with m.If(self.loaded):
                    m.d.sync += timer.eq(lane_latency(ring))
                    m.next = "REST"
                with m.Elif(self.advance):
                    m.d.sync += address.eq(address + 1)
            with m.State("REST"):
                start_when_settled()
            with m.State("STEP"):
                m.d.comb += self.sweeping.eq(1)
                with m.If((address == top) | (address == end_of_row)):
                    m.d.comb += self.last.eq(1)
                    start_when_settled()
                with m.Else():
                    skip = wire(m, "skip", (address == end_of_head) & (bottom > end_of_head))
                    m.d.sync += address.eq(Mux(skip, bottom, address + 1))
            with m.State("UNLOAD"):
                m.d.comb += self.unloading.eq(1)
                with m.If(self.advance & (address != end_of_head)):
                    m.d.sync += [address.eq(address + 1), timer.eq(to_sums)]
        return m

    def _count_steps(self, m: Module, starting: Value) -> tuple[Signal, Signal]:
        """The words that hold the places ``left`` and p + ``left``, in the present step."""
        p, lanes, steps = self.ring.degree, self.lanes, step_count(self.ring)
        words = range((p + steps) // lanes + 2)
        bottom = Signal(words, init=steps // lanes)
        top = Signal(words, init=(p + steps) // lanes)
        lane = Signal(range(max(lanes, 2)), init=steps % lanes)
        with m.If(starting):
            m.d.sync += [
                lane.eq(Mux(lane == 0, lanes - 1, lane - 1)),
                bottom.eq(bottom - (lane == 0)),
                top.eq(top - (lane == -p % lanes)),
            ]
        m.d.sync += self.closing.eq((bottom == 0) & (lane == 0))
        return bottom, top
