"""The order in which the words of rows in RAM are read. It sees no coefficient."""

from amaranth.hdl import Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...model.poly.schedule import Schedule, lane_latency
from ..lib.logic import wire


class Sweep(wiring.Component):
    """Takes a job through clearing, loading, the steps and unloading, from a reset.

    Clearing sweeps every word. A pass sweeps only those that ``Schedule.visits`` lists for it.

    Ports:
        advance: While loading or unloading, moves the address on. It waits otherwise.
        loaded: Ends the loading, and starts the steps.
        address: The word to sweep, load or unload.
        clearing: High from a reset until the rows have their starting values.
        loading: High while the operand is written to the lower row.
        unloading: High once the steps are over, while the result is read.
        sweeping: High if this cycle's address is a word to read and write back.
        last: Marks a sweep's last word.
        closing: High from the start of the final pass.
        settled: While unloading, high once the word has come through the lanes.
    """

    def __init__(self, schedule: Schedule) -> None:
        self.schedule = schedule
        # An address of no bits would not be Verilog.
        self.depth = max(schedule.word_count, 2)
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
        schedule, ring, address = self.schedule, self.schedule.ring, self.address
        end_of_head, end_of_row = schedule.head_words[-1], schedule.word_count - 1
        to_sums = lane_latency(ring) + 2

        timer = Signal(range(schedule.shortest_pass))
        m.d.comb += self.settled.eq(timer == 0)
        with m.If(~self.settled):
            m.d.sync += timer.eq(timer - 1)

        starting = Signal()
        bottom, top = self._count_passes(m, starting)

        def start_when_settled() -> None:
            with m.If(~self.settled):
                m.next = "REST"
            with m.Elif(self.closing):
                m.d.sync += [address.eq(0), timer.eq(to_sums)]
                m.next = "UNLOAD"
            with m.Else():
                m.d.comb += starting.eq(1)
                m.d.sync += [address.eq(0), timer.eq(schedule.shortest_pass - 1)]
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

    def _count_passes(self, m: Module, starting: Value) -> tuple[Signal, Signal]:
        """The first and the last word of the cofactors, in the present pass.

        Places are counted in strides, which is how far one pass moves the cofactors.
        """
        passes, stride = self.schedule.passes, self.schedule.steps
        per_word, span = self.schedule.lanes // stride, -(-self.schedule.ring.degree // stride)
        words = range((span + passes) // per_word + 2)
        bottom = Signal(words, init=passes // per_word)
        top = Signal(words, init=(span + passes) // per_word)
        lane = Signal(range(max(per_word, 2)), init=passes % per_word)
        with m.If(starting):
            m.d.sync += [
                lane.eq(Mux(lane == 0, per_word - 1, lane - 1)),
                bottom.eq(bottom - (lane == 0)),
                top.eq(top - (lane == -span % per_word)),
            ]
        m.d.sync += self.closing.eq((bottom == 0) & (lane == 0))
        return bottom, top
