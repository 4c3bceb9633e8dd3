"""Reading the names out of generated Verilog."""

import re
from dataclasses import dataclass
from functools import cache

from amaranth.hdl import Const, Shape, ShapeLike
from amaranth.lib import data

from ...model.top_level import TOP

_MODULE = re.compile(rf"(?ms)^module {TOP}(\w*)\((.*?)^endmodule")
_SIGNAL = re.compile(
    r"(?m)^  (input|output|) *(wire|reg) +(signed )?(?:\[(\d+):0\] )?(\w+)\b(?! \[0:)"
)
_RAM = re.compile(r"(?m)^  reg +(?:\[(\d+):0\] )?(\w+) \[0:(\d+)\];")
_RESET = re.compile(r"always @\(posedge clk\)\n +if \(rst\)\s+(\w+) <=([^;]*);")
_LABEL = re.compile(r"(?m)^  localparam \S+ (\w+) = (.*);")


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
        for kind, _, signed, top_bit, name in _SIGNAL.findall(body):
            path = ".".join([*scope, name])
            found.shapes[path] = Shape(int(top_bit or 0) + 1, bool(signed))
            if kind in ports:
                ports[kind].append(path)
        for top_bit, name, last in _RAM.findall(body):
            for index in range(int(last) + 1):
                found.shapes[".".join([*scope, f"{name}[{index}]"])] = Shape(int(top_bit or 0) + 1)
        found.inputs[".".join(scope)], found.outputs[".".join(scope)] = ports.values()
    return found


def flip_flops(verilog: str) -> dict[str, Const]:
    """The path of each register, and the constant that a reset gives it, or else 0.

    Those of a RAM are in :func:`ram_storage` instead.

    Raises:
        ValueError: There is a clocked block of another form, so the list would be incomplete.
    """
    shapes, found = declarations(verilog).shapes, {}
    for suffix, body in _MODULE.findall(verilog):
        resets, labels = dict(_RESET.findall(body)), dict(_LABEL.findall(body))
        for name in [] if _RAM.search(body) else _registers(body):
            path, value = _path(suffix, name), resets.get(name, "1'b0").strip()
            found[path] = Const(_number(labels.get(value, value)), shapes[path])
    blocks = len(_registers(verilog)) + len(_RAM.findall(verilog))
    edges = re.findall(r"\b(?:pos|neg)edge\b", verilog)
    if not blocks == verilog.count("always @(posedge clk)") == len(edges):
        raise ValueError("the design has a clocked block that is not one whole register")
    return found


def is_spared(path: str) -> bool:
    """Whether this is the one kind of register that only a reset sets: how far a RAM is written."""
    return path.endswith(".eraser.extent.highest")


def ram_storage(verilog: str) -> list[str]:
    """The path of each word of RAM, and of each register that a read of one fills."""
    words = [path for path in declarations(verilog).shapes if path.endswith("]")]
    return words + [
        _path(suffix, name)
        for suffix, body in _MODULE.findall(verilog)
        if _RAM.search(body)
        for name in _registers(body)
    ]


def field_paths(path: str, shape: ShapeLike) -> list[str]:
    """The paths of a struct's wires, the lowest first. The Verilog has one for each field."""
    if not isinstance(shape, data.Layout):
        return [path]
    return [each for name, field in shape for each in field_paths(f"{path}_{name}", field.shape)]


def module_name(path: str) -> str:
    """The name of the Verilog module whose instance is at ``path``."""
    return "__".join([TOP, *filter(None, path.split("."))])


def _path(suffix: str, name: str) -> str:
    """The path of ``name`` in the module that is called ``TOP`` with ``suffix``."""
    return ".".join([*suffix.split("__")[1:], name])


def _registers(text: str) -> list[str]:
    return [name for _, kind, _, _, name in _SIGNAL.findall(text) if kind == "reg"]


def _number(constant: str) -> int:
    """The value of a literal, or of several that are joined and repeated."""

    def bits(literal: re.Match[str]) -> str:
        return f"{int(literal[3], {'b': 2, 'd': 10, 'h': 16}[literal[2]]):0{literal[1]}b}"

    text = re.sub(r"(\d+)'([bdh])(\w+)", bits, "".join(constant.split()))
    text = re.sub(r"\{(\d+)\{([01]+)\}\}", lambda copies: int(copies[1]) * copies[2], text)
    return int(re.sub("[{},]", "", text), 2)
