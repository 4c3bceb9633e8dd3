"""A core's Verilog as single gates."""

import json
import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from pathlib import Path
from typing import Any

from amaranth.lib import data

from ...host.errors import ToolError
from ...host.tools.installed import require_tool
from ...host.tools.processes import keep_log, run_tool, scratch_folder
from ...model.top_level import TOP
from .errors import NotProvedError
from .verilog import field_paths, module_name

#: For ``split``, the top module and all those below it.
EVERYWHERE = ("", "*")

#: As in Yosys's JSON, a net is a number and a constant is a string. An adder's carries are tuples.
Net = Hashable

# Each gate on many cases at once, one to a bit. A 1 in every case is −1.
LOGIC: Mapping[str, Callable[..., int]] = {
    "same": lambda a: a,
    "not": lambda a: ~a,
    "and": lambda a, b: a & b,
    "or": lambda a, b: a | b,
    "xor": lambda a, b: a ^ b,
    "mux": lambda a, b, s: (a & ~s) | (b & s),
    "sum": lambda a, b, c, _: a ^ b ^ c,
    "carry": lambda a, b, c: (a & b) | (c & (a | b)),
}


class FlatCircuit:
    """The gates of a flattened design. A net from any other kind of cell counts as an input.

    Args:
        split: The paths of modules in which every kind of cell becomes gates. Elsewhere only logic,
            equality and addition do.
        cut: The paths of modules to empty, which saves time. Their outputs count as inputs.

    Attributes:
        gates: For each net, the kind of gate that drives it and the nets that this reads. An adder
            is a "carry" gate for each place, and a "sum" gate that also names the carry out.
        others: For each net that another kind of logic drives, all the nets that this reads.
        flip_flops: What each flip-flop takes, by the net at its output.
        registers: What each takes but for a reset or a wipe.
        initial: What each flip-flop takes in a wipe.
    """

    def __init__(self, verilog: str, *, split: Sequence[str] = (), cut: Sequence[str] = ()) -> None:
        module = _flatten(verilog, split, cut)
        self._names = {path: n for path, n in module["netnames"].items() if not n["hide_name"]}
        self.gates: dict[Net, tuple[str, Sequence[Net]]] = {}
        self.others: dict[Net, Sequence[Net]] = {}
        self.registers: dict[Net, Net] = {}
        for name, cell in module["cells"].items():
            self._add(
                name, cell["type"].strip("$_").lower(), cell["parameters"], cell["connections"]
            )
        self.flip_flops = dict(self.registers)
        self.initial: dict[Net, Net] = {}
        for clear in ("rst", *self.paths(r"engine\.wipe\d*")):
            (line,) = self[clear]
            for net, written in self.registers.items():
                if choices := self.chosen_by(line, written):
                    self.registers[net], self.initial[net] = choices

    def chosen_by(self, line: Net, net: Net) -> Sequence[Net]:
        """What ``net`` is while ``line`` is low, and while it is high, if its last gate chooses."""
        kind, reads = self.gates.get(net, ("", ()))
        if net == line:
            return "0", "1"
        if kind == "mux" and reads[2] == line:
            return reads[:2]
        # A multiplexer of one bit and a constant is written as a plain gate, with its select first.
        if kind == "and" and self.gates.get(reads[0]) == ("not", (line,)):
            return reads[1], "0"
        return (reads[1], "1") if kind == "or" and reads[0] == line else ()

    def paths(self, pattern: str) -> list[str]:
        """The named signals that match a regular expression."""
        return [path for path in self._names if re.fullmatch(pattern, path)]

    def __getitem__(self, path: str) -> list[Net]:
        """The nets of a named signal, lowest first."""
        if path not in self._names:
            raise KeyError(f"the design has no signal {path}")
        return list(self._names[path]["bits"])

    def get(self, path: str) -> list[Net]:
        """Likewise, or none. The Verilog leaves out a signal that has no bits or no reader."""
        return self[path] if path in self._names else []

    def written(self, nets: Sequence[Net]) -> list[Net]:
        """What these ``registers`` take. A bit that is always zero has no flip-flop."""
        return [net if net == "0" else self.registers[net] for net in nets]

    def gate(self, net: Net, kind: str, *reads: Net) -> Net:
        """Adds a gate that drives ``net``, and returns that."""
        self.gates[net] = (kind, reads)
        return net

    def full_adder(self, total: Net, a: Net, b: Net, carry: Net) -> Net:
        """Adds the gates of one place, whose sum drives ``total``. Returns the carry out."""
        carry_out = self.gate((total, "carry"), "carry", a, b, carry)
        self.gate(total, "sum", a, b, carry, carry_out)
        return carry_out

    def _add(
        self, name: str, kind: str, parameters: Mapping[str, str], ports: Mapping[str, list[Net]]
    ) -> None:
        if kind in ("dff", "dff_p"):
            self.registers.update(zip(ports["Q"], ports["D"], strict=True))
        elif kind == "add":
            carry: Net = "0"
            for net, a, b in zip(ports["Y"], *cell_operands(parameters, ports), strict=True):
                carry = self.full_adder(net, a, b, carry)
        elif kind in LOGIC:
            for net, *reads in zip(ports["Y"], *cell_operands(parameters, ports), strict=True):
                self.gates[net] = (kind, (*reads, *ports.get("S", ())))
        else:
            reads = [net for port, nets in ports.items() if port != "Y" for net in nets]
            self.others |= dict.fromkeys(ports.get("Y", ()), reads)

    def struct(self, path: str, layout: data.Layout) -> list[Net]:
        """The nets of a named signal that has ``layout``, lowest first."""
        return [net for field in field_paths(path, layout) for net in self[field]]

    def evaluate(self, net: Net, known: dict[Net, int]) -> int:
        """The value of ``net`` in many cases, one to a bit. It may depend only on ``known`` nets.

        ``known`` gains the values found on the way.
        """
        if net in ("0", "1"):
            return -(net == "1")
        if net not in known:
            if (source := self._source(net, known)) != net:
                known[net] = self.evaluate(source, known)
            elif net in self.gates:
                kind, reads = self.gates[net]
                # A multiplexer of one bit and a zero is written as an AND, with its select first.
                is_shut = kind == "and" and self.evaluate(reads[0], known) == 0
                values = (self.evaluate(read, known) for read in reads)
                known[net] = 0 if is_shut else LOGIC[kind](*values)
            else:
                raise NotProvedError("found logic that reads more than it should")
        return known[net]

    def _source(self, net: Net, known: dict[Net, int]) -> Net:
        """Where ``net`` comes from, through the multiplexers that ``known`` sets in every case."""
        while net not in known and net in self.gates and self.gates[net][0] == "mux":
            low, high, select = self.gates[net][1]
            if (value := self.evaluate(select, known)) not in (0, -1):
                break
            net = high if value else low
        return net


def cell_operands(parameters: Mapping[str, str], ports: Mapping[str, list[Net]]) -> list[list[Net]]:
    """A Yosys cell's ports A and any B, each extended or cut to the width of its result."""
    width, operands = len(ports["Y"]), []
    for port in "AB" if "B" in ports else "A":
        fill = ports[port][-1] if "1" in parameters.get(f"{port}_SIGNED", "") else "0"
        operands.append((ports[port] + [fill] * width)[:width])
    return operands


def counting(width: int) -> list[int]:
    """The bits of the number that is i in case i. The cases beyond 2**width repeat case 0."""
    bits: list[int] = []
    for place in range(width):
        size = 1 << place
        bits = [*(bit | bit << size for bit in bits), ((1 << size) - 1) << size]
    return bits


def _flatten(verilog: str, split: Sequence[str], cut: Sequence[str]) -> Any:
    script = [
        "read_verilog design.v",
        *(f"blackbox {module_name(path)}" for path in cut),
        f"hierarchy -check -top {TOP}",
        "proc -norom",
        *(f"techmap {module_name(path)}" for path in split),
        "flatten -noscopeinfo",
        "simplemap t:$reduce_* t:$logic_* t:$eq t:$ne",
        "write_json gates.json",
    ]
    command: list[str | Path] = [require_tool("yosys"), "-q", "-p", "; ".join(script)]
    with scratch_folder({"design.v": verilog}) as folder:
        log = folder / "yosys.log"
        try:
            run_tool(command, purpose="read the design", cwd=folder, log=log)
        except ToolError as failure:
            raise ToolError(failure.message, keep_log(log.read_bytes())) from None
        return json.loads((folder / "gates.json").read_bytes())["modules"][TOP]
