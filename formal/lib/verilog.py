"""Reading the names out of generated Verilog."""

import re
from dataclasses import dataclass
from functools import cache

from amaranth.hdl import Const, Shape

from ...host.sim.netlist import TOP

_MODULE = re.compile(rf"(?ms)^module {TOP}(\w*)\((.*?)^endmodule")
_SIGNAL = re.compile(r"(?m)^  (input|output|wire|reg) (signed )?(?:\[(\d+):0\] )?\\?([^ ;\[]+)[ ;]")
_CLOCKED = re.compile(r"always @\(posedge clk\)\n +\\?([^ ;\[]+) +<= *(.*);")
_RAM = re.compile(r"(?m)^  reg \[(\d+):0\] (\w+) \[(\d+):0\];")
_RAM_WRITE = re.compile(r"always @\(posedge clk\) begin\n +if .*\n +\w+\[.*\] <= .*\n  end")
_RAM_READ = re.compile(r"always @\(posedge clk\) begin\n +(\w+) <= \w+\[.*\];\n  end")
_INITIAL = re.compile(r"(?m)^  reg (?:signed )?(?:\[\d+:0\] )?\\?(\S+) += \d+'s?([dh])(\w+);")


@dataclass(frozen=True)
class Declarations:
    """A design's signals. A path such as ``engine.counter.count`` names each.

    Attributes:
        shapes: The shape of each signal.
        inputs: The input ports of each module, by the module's path. The top's path is empty.
        outputs: Likewise, the output ports.
    """

    shapes: dict[str, Shape]
    inputs: dict[str, list[str]]
    outputs: dict[str, list[str]]


@cache
def declarations(verilog: str) -> Declarations:
    """The signals of the module ``TOP``, and of those below it."""
    found = Declarations({}, {}, {})
    for suffix, body in _MODULE.findall(verilog):
        scope = suffix.split("__")[1:]
        ports: dict[str, list[str]] = {"input": [], "output": []}
        for kind, signed, top_bit, name in _SIGNAL.findall(body):
            path = ".".join([*scope, name])
            found.shapes[path] = Shape(int(top_bit or 0) + 1, bool(signed))
            if kind in ports:
                ports[kind].append(path)
        for top_bit, name, last in _RAM.findall(body):
            for index in range(int(last) + 1):
                found.shapes[".".join([*scope, f"{name}[{index}]"])] = Shape(int(top_bit) + 1)
        found.inputs[".".join(scope)], found.outputs[".".join(scope)] = ports.values()
    return found


def flip_flops(verilog: str) -> dict[str, Const]:
    """The path of each register that a clock writes, and its declared initial value.

    Those of a RAM are in :func:`ram_storage` instead.

    Raises:
        ValueError: There is a clocked block of another form, so the list would be incomplete.
    """
    shapes, found = declarations(verilog).shapes, {}
    for suffix, body in _MODULE.findall(verilog):
        initial = {
            name: int(digits, 16 if base == "h" else 10)
            for name, base, digits in _INITIAL.findall(body)
        }
        for name, _ in _CLOCKED.findall(body):
            path = _path(suffix, name)
            found[path] = Const(initial[name], shapes[path])
    ram_ports = len(_RAM_READ.findall(verilog)) + len(_RAM_WRITE.findall(verilog))
    if len(found) + ram_ports != len(re.findall(r"\b(?:pos|neg)edge\b", verilog)):
        raise ValueError("the design has a clocked block that is not one whole register")
    return found


def next_values(verilog: str) -> dict[str, str]:
    """The path of what each flip-flop takes at an edge, by the flip-flop's own path."""
    return {
        _path(suffix, name): _path(suffix, source)
        for suffix, body in _MODULE.findall(verilog)
        for name, source in _CLOCKED.findall(body)
    }


def ram_storage(verilog: str) -> list[str]:
    """The path of each word of RAM, and of each register that a read of one fills."""
    words = [path for path in declarations(verilog).shapes if path.endswith("]")]
    return words + [
        _path(suffix, name)
        for suffix, body in _MODULE.findall(verilog)
        for name in _RAM_READ.findall(body)
    ]


def module_name(path: str) -> str:
    """The name of the Verilog module whose instance is at ``path``."""
    return "__".join([TOP, *path.split(".")])


def _path(suffix: str, name: str) -> str:
    """The path of ``name`` in the module that is called ``TOP`` with ``suffix``."""
    return ".".join([*suffix.split("__")[1:], name])
