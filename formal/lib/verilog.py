"""The signals, flip-flops and RAM of generated Verilog, as a harness needs them."""

import re
from dataclasses import dataclass
from functools import cache

from amaranth.hdl import Const, Shape, ShapeLike
from amaranth.lib import data

from ...host.sim.declarations import VerilogModule, module_of, modules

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
    """The signals of the top module, and of those below it."""
    found = Declarations({}, {}, {})
    for module in modules(verilog):
        ports: dict[str, list[str]] = {"input": [], "output": []}
        for each in module.declarations:
            paths = [f"{each.path}[{index}]" for index in range(each.words)] or [each.path]
            found.shapes.update(dict.fromkeys(paths, Shape(each.width, each.signed)))
            if each.direction:
                ports[each.direction].append(each.path)
        scope = ".".join(module.scope)
        found.inputs[scope], found.outputs[scope] = ports.values()
    return found


def flip_flops(verilog: str) -> dict[str, Const]:
    """The path of each register, and the constant that a reset gives it, or else 0.

    Those of a RAM are in :func:`ram_storage` instead.

    Raises:
        ValueError: There is a clocked block of another form, so the list would be incomplete.
    """
    found, blocks = {}, 0
    for module in modules(verilog):
        blocks += sum(each.is_register or each.words > 0 for each in module.declarations)
        resets, labels = dict(_RESET.findall(module.body)), dict(_LABEL.findall(module.body))
        for each in () if _is_ram(module) else module.declarations:
            if each.is_register:
                value, shape = resets.get(each.name, "1'b0").strip(), Shape(each.width, each.signed)
                found[each.path] = Const(_number(labels.get(value, value)), shape)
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
    rams = filter(_is_ram, modules(verilog))
    return words + [each.path for ram in rams for each in ram.declarations if each.is_register]


def field_paths(path: str, shape: ShapeLike) -> list[str]:
    """The paths of a struct's wires, the lowest first. The Verilog has one for each field."""
    if not isinstance(shape, data.Layout):
        return [path]
    return [each for name, field in shape for each in field_paths(f"{path}_{name}", field.shape)]


def module_name(path: str) -> str:
    """The name of the Verilog module whose instance is at ``path``."""
    return module_of(filter(None, path.split(".")))


def _is_ram(module: VerilogModule) -> bool:
    return any(each.words for each in module.declarations)


def _number(constant: str) -> int:
    """The value of a literal, or of several that are joined and repeated."""

    def bits(literal: re.Match[str]) -> str:
        return f"{int(literal[3], {'b': 2, 'd': 10, 'h': 16}[literal[2]]):0{literal[1]}b}"

    text = re.sub(r"(\d+)'([bdh])(\w+)", bits, "".join(constant.split()))
    text = re.sub(r"\{(\d+)\{([01]+)\}\}", lambda copies: int(copies[1]) * copies[2], text)
    return int(re.sub("[{},]", "", text), 2)
