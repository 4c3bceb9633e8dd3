"""Memories that an FPGA's tools put in block RAM."""

from amaranth.hdl import Module
from amaranth.lib.memory import Memory, ReadPort, WritePort

#: Left alone, Yosys builds a shallow memory from logic cells, however wide it is. It also adds
#: logic that settles a read of the word being written, unless it is told that nobody cares.
BLOCK_RAM = {"ram_style": "block", "no_rw_check": "1"}
#: A memory with fewer bits is left to the tools.
_LEAST_BLOCK_BITS = 4096


def ram(m: Module, name: str, *, width: int, depth: int) -> tuple[ReadPort, WritePort]:
    """The ports of a memory. A read takes a cycle, and gives anything if its word is being written.

    ``convert`` knows a block RAM by the end of its name.
    """
    is_block = width * depth >= _LEAST_BLOCK_BITS
    memory = Memory(shape=width, depth=depth, init=(), attrs=BLOCK_RAM if is_block else None)
    m.submodules[f"{name}_block_ram" if is_block else name] = memory
    return memory.read_port(), memory.write_port()
