"""The peripheral on AXI4-Lite."""

from typing import ClassVar

from amaranth.hdl import Cat, Const, Module, Mux, ResetSignal, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ....model.registers import ADDRESS_BITS, WORD_BITS, WORD_BYTES
from ...lib.logic import wire
from ..voting import flag
from .adapter import Adapter


class Axi4Lite(Adapter):
    """An AXI4-Lite subordinate that takes three cycles for a transfer.

    It waits for a write's address and data, and takes both at once, so it keeps no copy of either.
    A stalled response holds up only its own direction. Only the reset reaches an output within a
    cycle: it withdraws any response at once, since AXI (A3.1.2) allows none during a reset.
    While a window's RAM is being erased, a transfer to it is not taken, and holds up all others.

    Ports:
        s_axi_awvalid: Offers a write's address.
        s_axi_awready, s_axi_wready: High for one cycle, which takes a write's address and data.
        s_axi_awaddr: The byte address to write. Its two lowest bits are ignored.
        s_axi_awprot, s_axi_arprot: The protection type, which is ignored.
        s_axi_wvalid: Offers a write's data.
        s_axi_wdata: The word to write.
        s_axi_wstrb: A bit for each byte of that word, high to write it.
        s_axi_bvalid: Offers a write's response, until it is taken.
        s_axi_bready: Takes a write's response.
        s_axi_bresp: 0 OKAY, or 2 SLVERR if no register is there or it is read-only.
        s_axi_arvalid: Offers a read's address.
        s_axi_arready: High for one cycle, which takes a read's address. A write goes first.
        s_axi_araddr: The byte address to read. Its two lowest bits are ignored.
        s_axi_rvalid: Offers a read's data and response, until they are taken.
        s_axi_rready: Takes a read's data and response.
        s_axi_rdata: The word that was read. It is 0 again once it is taken.
        s_axi_rresp: 0 OKAY, or 2 SLVERR if no register is there.
    """

    TITLE = "AXI4-Lite"
    CLOCK, RESET, RESET_LEVEL = "aclk", "aresetn", 0
    PORTS: ClassVar = {
        "s_axi_awvalid": In(1),
        "s_axi_awready": Out(1),
        "s_axi_awaddr": In(ADDRESS_BITS),
        "s_axi_awprot": In(3),
        "s_axi_wvalid": In(1),
        "s_axi_wready": Out(1),
        "s_axi_wdata": In(WORD_BITS),
        "s_axi_wstrb": In(WORD_BYTES),
        "s_axi_bvalid": Out(1),
        "s_axi_bready": In(1),
        "s_axi_bresp": Out(2),
        "s_axi_arvalid": In(1),
        "s_axi_arready": Out(1),
        "s_axi_araddr": In(ADDRESS_BITS),
        "s_axi_arprot": In(3),
        "s_axi_rvalid": Out(1),
        "s_axi_rready": In(1),
        "s_axi_rdata": Out(WORD_BITS),
        "s_axi_rresp": Out(2),
    }

    def translate(self, m: Module, bus: wiring.PureInterface) -> None:
        # A write goes first. Its response then keeps the next one out, so a read cannot starve.
        writing, reading = Signal(name="writing"), Signal(name="reading")
        can_write = self.s_axi_awvalid & self.s_axi_wvalid & ~self.s_axi_bvalid
        can_read = self.s_axi_arvalid & ~self.s_axi_rvalid & ~can_write
        free = ~writing & ~reading
        shows_write = writing
        if self.peripheral.may_stall:
            # The address goes out a cycle early, so that no input has a path to a ready.
            shows_write, free = writing | (free & can_write), free & ~bus.stall
        # With the self-check each handshake votes, since a lost response would hang the bus.
        flag(m, writing, free & can_write, votes=self.self_check)
        flag(m, reading, free & can_read, votes=self.self_check)

        response = Cat(Const(0, 1), bus.error)  # OKAY or SLVERR
        to_write = self._offer(m, "b", writing, response)
        response = Cat(response, bus.read_data)
        to_read = self._offer(m, "r", reading, response)
        m.d.comb += [
            self.s_axi_awready.eq(writing),
            self.s_axi_wready.eq(writing),
            self.s_axi_arready.eq(reading),
            bus.read.eq(reading),
            bus.write.eq(writing),
            bus.address.eq(Mux(shows_write, self.s_axi_awaddr, self.s_axi_araddr)),
            bus.write_data.eq(self.s_axi_wdata),
            bus.strobes.eq(self.s_axi_wstrb),
            self.s_axi_bresp.eq(to_write),
            Cat(self.s_axi_rresp, self.s_axi_rdata).eq(to_read),
        ]

    def _offer(self, m: Module, name: str, access: Value, answer: Value) -> Value:
        """The ``answer`` that follows ``access``, held until it is taken, and then zero."""
        valid, ready = (getattr(self, f"s_axi_{name}{line}") for line in ("valid", "ready"))
        fresh, held = Signal(name=f"{name}_fresh"), Signal(len(answer), name=f"{name}_held")
        waiting = Signal(name=f"{name}_waiting")
        offered = wire(m, f"{name}_offered", Mux(fresh, answer, held))
        m.d.sync += fresh.eq(access)
        flag(m, waiting, access | (valid & ~ready), votes=self.self_check)
        untaken = Mux(ready, 0, offered)
        if self.self_check:
            _hold_voting(m, held, untaken)
        else:
            m.d.sync += held.eq(untaken)
        m.d.comb += valid.eq(waiting & ~ResetSignal(allow_reset_less=True))
        return offered


def _hold_voting(m: Module, held: Signal, answer: Value) -> None:
    """Makes ``held`` take ``answer`` at each edge, so that no upset makes it an SLVERR."""
    refused = Signal(name=f"{held.name}_refused")
    flag(m, refused, answer[1], votes=True)
    m.d.comb += held[:2].eq(Cat(Const(0, 1), refused))
    if len(held) > 2:
        word = Signal(WORD_BITS, name=f"{held.name}_word")
        m.d.sync += word.eq(answer[2:])
        m.d.comb += held[2:].eq(word)
