"""Large constant tables, in a form that every synthesis tool keeps."""

from collections.abc import Sequence

from amaranth.hdl import Module, Signal, Value
from amaranth.lib.memory import Memory

from .logic import latched


def rom(m: Module, name: str, entries: Sequence[int], address: Value, read: Value) -> Signal:
    """A register that takes the entry at ``address`` in each cycle with ``read``."""
    # Amaranth's time for a `Switch` grows with the square of its cases, so this is a memory.
    # In the Verilog it is a case statement.
    memory = Memory(shape=max(entries).bit_length(), depth=len(entries), init=entries)
    m.submodules[f"{name}_rom"] = memory
    table = memory.read_port(domain="comb")
    m.d.comb += table.addr.eq(address)
    return latched(m, name, table.data, read)
