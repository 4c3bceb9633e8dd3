"""The peripheral on Wishbone."""

from typing import ClassVar

from amaranth.hdl import Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ....model.registers import ADDRESS_BITS, WORD_BITS, WORD_BYTES
from ...lib.logic import wire
from ..voting import flag
from .adapter import Adapter


class Wishbone(Adapter):
    """A classic Wishbone slave with byte addresses. A transfer takes two cycles.

    A transfer takes effect in its first cycle. If the master then gives up, it gets no answer,
    and the data lines stay at 0. While a window's RAM is being erased, a transfer to it waits.

    Ports:
        wb_cyc_i: High throughout a bus cycle.
        wb_stb_i: With ``wb_cyc_i``, asks this slave for a transfer.
        wb_we_i: High for a write, and low for a read.
        wb_adr_i: The byte address. Its two lowest bits are ignored.
        wb_sel_i: A bit for each byte of ``wb_dat_i``, high to write it.
        wb_dat_i: The word to write.
        wb_dat_o: In a read's second cycle, the word. It is 0 at all other times.
        wb_ack_o: High in a transfer's second cycle, unless it fails.
        wb_err_o: High in its place if no register is there, or a write finds it read-only.
    """

    TITLE = "Wishbone B4 classic"
    CLOCK, RESET, RESET_LEVEL = "wb_clk_i", "wb_rst_i", 1
    LOW_RESET = "wb_rst_ni"
    PORTS: ClassVar = {
        "wb_cyc_i": In(1),
        "wb_stb_i": In(1),
        "wb_we_i": In(1),
        "wb_adr_i": In(ADDRESS_BITS),
        "wb_sel_i": In(WORD_BYTES),
        "wb_dat_i": In(WORD_BITS),
        "wb_dat_o": Out(WORD_BITS),
        "wb_ack_o": Out(1),
        "wb_err_o": Out(1),
    }

    def translate(self, m: Module, bus: wiring.PureInterface) -> None:
        answering = Signal()
        selected = wire(m, "selected", self.wb_cyc_i & self.wb_stb_i)
        asking = selected & ~answering
        if self.peripheral.may_stall:
            asking &= ~bus.stall
        flag(m, answering, asking, votes=self.self_check)
        m.d.comb += [
            bus.read.eq(asking & ~self.wb_we_i),
            bus.write.eq(asking & self.wb_we_i),
            bus.address.eq(self.wb_adr_i),
            bus.write_data.eq(self.wb_dat_i),
            bus.strobes.eq(self.wb_sel_i),
            self.wb_dat_o.eq(Mux(selected, bus.read_data, 0)),
            self.wb_ack_o.eq(selected & answering & ~bus.error),
            self.wb_err_o.eq(selected & bus.error),
        ]
