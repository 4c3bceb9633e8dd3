"""The peripheral on APB."""

from typing import ClassVar

from amaranth.hdl import Const, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ....model.registers import ADDRESS_BITS, WORD_BITS, WORD_BYTES
from ...lib.logic import wire
from .adapter import Adapter


class Apb(Adapter):
    """An APB4 completer that acts in the setup phase, with no wait states.

    The one exception is a transfer to a window whose RAM is being erased, which waits for that.

    Ports:
        psel: Selects this completer.
        penable: Low in a transfer's setup phase, and high in its access phase.
        pwrite: High for a write, and low for a read.
        paddr: The byte address. Its two lowest bits are ignored.
        pprot: The protection type, which is ignored.
        pstrb: A bit for each byte of ``pwdata``, high to write it.
        pwdata: The word to write.
        prdata: In a read's access phase, the word. It is 0 at all other times.
        pready: High, unless a transfer is waiting for a RAM to be erased.
        pslverr: High in the access phase if no register is there, or a write finds it read-only.
    """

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
        acts, ready, error = setup, Const(1), bus.error
        if self.peripheral.may_stall:
            waiting = Signal()
            asking = setup | (waiting & self.psel)
            m.d.sync += waiting.eq(asking & bus.stall)
            acts, ready = wire(m, "acts", asking & ~bus.stall), ~waiting
            error &= ready
        m.d.comb += [
            bus.read.eq(acts & ~self.pwrite),
            bus.write.eq(acts & self.pwrite),
            bus.address.eq(self.paddr),
            bus.write_data.eq(self.pwdata),
            bus.strobes.eq(self.pstrb),
            self.prdata.eq(bus.read_data),
            self.pready.eq(ready),
            # A reset between two edges may end the transfer before it clears the error.
            self.pslverr.eq(error & self.psel & self.penable),
        ]
