"""The peripheral on APB."""

from typing import ClassVar

from amaranth.hdl import Module
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ....model.registers import ADDRESS_BITS, WORD_BITS, WORD_BYTES
from ...lib.logic import wire
from .adapter import Adapter


class Apb(Adapter):
    """An APB4 completer with no wait states: it acts in the setup phase. ``pprot`` is ignored."""

    TITLE = "APB4"
    CLOCK, RESET, RESET_LEVEL = "pclk", "presetn", 0
    PORTS: ClassVar = {
        "psel": In(1),
        "penable": In(1),
        "pwrite": In(1),
        "paddr": In(ADDRESS_BITS),
        "pprot": In(3),
        "pstrb": In(WORD_BYTES),
        "pwdata": In(WORD_BITS),
        "prdata": Out(WORD_BITS),
        "pready": Out(1),
        "pslverr": Out(1),
    }

    def translate(self, m: Module, bus: wiring.PureInterface) -> None:
        setup = wire(m, "setup", self.psel & ~self.penable)
        m.d.comb += [
            bus.read.eq(setup & ~self.pwrite),
            bus.write.eq(setup & self.pwrite),
            bus.address.eq(self.paddr),
            bus.write_data.eq(self.pwdata),
            bus.strobes.eq(self.pstrb),
            self.prdata.eq(bus.read_data),
            self.pready.eq(1),
            # A reset between two edges may end the transfer before it clears the error.
            self.pslverr.eq(bus.error & self.psel & self.penable),
        ]
