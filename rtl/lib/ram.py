"""A memory that an FPGA's tools put in block RAM, and that a foundry's macro can replace."""

from amaranth.hdl import Const, MemoryData, MemoryInstance, Module
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

# Left alone, Yosys builds a shallow memory from logic cells, however wide it is. It also adds
# logic that settles a read of the word being written, unless it is told that nobody cares. The
# last says that to Quartus.
_BLOCK_RAM = {"ram_style": "block", "no_rw_check": 1, "ramstyle": "no_rw_check"}
# A memory with fewer bits is left to the tools.
_LEAST_BLOCK_BITS = 4096


def is_block_ram(width: int, depth: int) -> bool:
    """Whether an FPGA's tools are told to put a memory of this size in block RAM."""
    return width * depth >= _LEAST_BLOCK_BITS


class Ram(wiring.Component):
    """A RAM with one write port and one read port, on the same clock.

    It needs no reset and no initial contents. A write takes effect at its edge, so a read at the
    next edge gives the new word. A read of the word that the same edge writes may give anything,
    but must not spoil the write.

    Ports:
        write_enable: The next edge stores write_data at write_address.
        write_address: The word to write.
        write_data: What to write there.
        read_address: The word to read. Every edge reads one.
        read_data: The word that the last edge read, until the next edge.
    """

    def __init__(self, *, width: int, depth: int) -> None:
        self._words = MemoryData(shape=width, depth=depth, init=())
        self._is_block = is_block_ram(width, depth)
        super().__init__(
            {
                "write_enable": In(1),
                "write_address": In(range(depth)),
                "write_data": In(width),
                "read_address": In(range(depth)),
                "read_data": Out(width),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.words = words = MemoryInstance(
            data=self._words, attrs=_BLOCK_RAM if self._is_block else None
        )
        words.write_port(
            domain="sync", addr=self.write_address, data=self.write_data, en=self.write_enable
        )
        words.read_port(
            domain="sync",
            addr=self.read_address,
            data=self.read_data,
            en=Const(1),
            transparent_for=(),
        )
        return m
