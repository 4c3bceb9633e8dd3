"""Finding signals in generated Verilog, so that a bench can reach them."""

import re
from typing import Any, NamedTuple

from ...host.sim.netlist import TOP

_MODULE = re.compile(r"(?ms)^module (\w+)(.*?)^endmodule")


class Location(NamedTuple):
    """A signal, and the instances that lead to it from the top."""

    path: tuple[str, ...]
    name: str

    @property
    def module(self) -> str:
        """The module that declares it. The generator writes one for each instance."""
        return "__".join([TOP, *self.path])

    def within(self, dut: Any) -> Any:
        """Its cocotb handle, below the top's."""
        handle = dut
        for name in (*self.path, self.name):
            handle = handle[name if name.isidentifier() else f"\\{name} "]
        return handle


def registers(verilog: str) -> list[Location]:
    """Every signal that a clock edge assigns."""
    found: list[Location] = []
    for module, body in _MODULE.findall(verilog):
        path = tuple(module.split("__")[1:])
        names = re.findall(r"(?m)^ +(?:if \(.*\) |else )?\\?([^\s\[]+) *(?:\[[\d:]+\] )?<= ", body)
        found += (Location(path, name) for name in dict.fromkeys(names))
    return found


def memories(verilog: str) -> list[Location]:
    """Every array that a clock edge writes a word of."""
    return [
        Location(tuple(module.split("__")[1:]), name)
        for module, body in _MODULE.findall(verilog)
        for name in re.findall(r"(?m)^ +(\w+)\[[^\d\]].*\] <= ", body)
    ]


def without_initial_values(verilog: str) -> str:
    """The text as an ASIC tool reads it, with registers and memories that power up unknown."""
    verilog = re.sub(r"(?ms)^  initial begin$.*?^  end\n", "", verilog)
    verilog = re.sub(r"(?m)^(  reg .*) = .*;$", r"\1;", verilog)
    if re.search(r"(?m)^ *initial\b", verilog):
        raise ValueError("the text has an initial statement of another form")
    return verilog
