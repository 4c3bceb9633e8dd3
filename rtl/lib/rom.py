"""Large constant tables, in a form that every synthesis tool keeps."""

import re
from collections.abc import Sequence

from amaranth.hdl import Module, Signal, Value
from amaranth.lib.memory import Memory

from .logic import latched

_ROM = re.compile(r"(?ms)^  reg (\[\d+:0\]) (\w+_rom) \[(\d+):0\];\n  initial begin\n(.*?)^  end\n")


def rom(m: Module, name: str, entries: Sequence[int], address: Value, read: Value) -> Signal:
    """A register that takes the entry at ``address`` in each cycle with ``read``."""
    # Amaranth's time for a `Switch` grows with the square of its cases, so this starts as a memory.
    memory = Memory(shape=max(entries).bit_length(), depth=len(entries), init=entries)
    m.submodules[f"{name}_rom"] = memory
    port = memory.read_port(domain="comb")
    m.d.comb += port.addr.eq(address)
    return latched(m, name, port.data, read)


def roms_as_cases(verilog: str) -> str:
    """Turns each memory from :func:`rom` into a function that is one case statement.

    ASIC tools ignore a memory's initial contents. They make logic of a case statement, and FPGA
    tools make a block RAM of it.
    """

    def function(memory: re.Match[str]) -> str:
        bits, name, last, contents = memory.groups()
        entries = re.findall(r"\[(\d+)\] = (.*);", contents)
        lines = [
            f"function {bits} {name}(input [{int(last).bit_length() - 1}:0] index);",
            "  case (index)",
            *(f"    {index}: {name} = {entry};" for index, entry in entries),
            f"    default: {name} = 0;",
            "  endcase",
            "endfunction",
        ]
        return "".join(f"  {line}\n" for line in lines)

    return re.sub(r"( = \w+_rom)\[(.*)\];", r"\1(\2);", _ROM.sub(function, verilog))
