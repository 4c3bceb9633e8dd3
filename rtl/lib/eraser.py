"""Zeroing as much of a RAM as has been written."""

from amaranth.hdl import Module, Mux, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from .ram import Ram
from .wipe import SparedByWipe


class Extent(SparedByWipe, wiring.Component):
    """The highest address at which a RAM may not be zero. It says nothing of any word's value.

    A reset sets it to the RAM's end. A wipe leaves it alone, since that is when it is needed.

    Ports:
        writing: The next edge writes a word at ``address``.
        address: Raises ``highest``, if it is above that.
        erasing: The next edge zeroes the word at ``highest``, which then falls by one, or stays 0.
        highest: Every word above this address is zero.
    """

    def __init__(self, depth: int) -> None:
        super().__init__(
            {
                "writing": In(1),
                "address": In(range(depth)),
                "erasing": In(1),
                "highest": Out(range(depth), init=depth - 1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        with m.If(self.erasing):
            m.d.sync += self.highest.eq(self.highest - self.highest.any())
        with m.Elif(self.writing & (self.address > self.highest)):
            m.d.sync += self.highest.eq(self.address)
        return m


class Eraser(wiring.Component):
    """After a reset or a wipe, zeroes the RAMs that are written through it, a word in each cycle.

    It starts at the highest address that has been written since it last did so. So a narrow job
    leaves little to do.

    Ports:
        writing: The next edge writes at ``address``, in one or more of the RAMs.
        address: Where the RAMs' user writes.
        erasing: The RAMs' write ports are the eraser's, and the user's writes are dropped.
        busy: High for one cycle longer, in which each RAM's read port drops its last old word.
        highest: Every word above this address is zero.
    """

    def __init__(self, depth: int) -> None:
        self._depth = depth
        super().__init__(
            {
                "writing": In(1),
                "address": In(range(depth)),
                "erasing": Out(1, init=1),
                "busy": Out(1, init=1),
                "highest": Out(range(depth)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.extent = extent = Extent(self._depth)
        m.d.comb += [
            extent.writing.eq(self.writing),
            extent.address.eq(self.address),
            extent.erasing.eq(self.erasing),
            self.highest.eq(extent.highest),
        ]
        m.d.sync += [self.erasing.eq(self.erasing & self.highest.any()), self.busy.eq(self.erasing)]
        return m

    def write(self, m: Module, ram: Ram, enable: Value, word: Value) -> None:
        """Drives the write port of ``ram``. ``enable`` may be high only while ``writing`` is."""
        m.d.comb += [
            ram.write_enable.eq(enable | self.erasing),
            ram.write_address.eq(Mux(self.erasing, self.highest, self.address)),
            ram.write_data.eq(Mux(self.erasing, 0, word)),
        ]
