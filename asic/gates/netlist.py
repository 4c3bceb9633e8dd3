"""A netlist of standard cells as numbered nets, and a truth table for each cell's outputs."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from ...host.errors import ToolError
from ...host.tools.installed import require_tool
from ...host.tools.processes import run_tool, scratch_folder

#: The nets 0 and 1 hold those values. Yosys numbers the others from 2.
_CONSTANTS = {"0": 0, "1": 1}
_MOST_INPUTS = 6

# The functions come from the Liberty file, as the PDK's Verilog models vary between installations.
_SCRIPT = (
    "read_liberty -ignore_miss_func cells.lib; aigmap; opt_clean; "
    "read_verilog gates.v; write_json gates.json"
)


@dataclass(frozen=True)
class CellOutput:
    """What a type of cell puts on one ``pin``.

    Bit i of ``table`` is its value when the ``inputs``, the lowest bit first, spell i. A flip-flop
    has no table, and its inputs are its clock and its data.
    """

    pin: str
    inputs: tuple[str, ...]
    table: int | None


@dataclass(frozen=True)
class CellInstance:
    """One cell, and the net on each of its ``pins``. An open output has a net of its own."""

    name: str
    pins: Mapping[str, int]
    outputs: tuple[CellOutput, ...]


@dataclass(frozen=True, kw_only=True)
class GateNetlist:
    """The nets of each port, the lowest bit first, and all cells but taps and fillers."""

    inputs: Mapping[str, list[int]]
    outputs: Mapping[str, list[int]]
    cells: list[CellInstance]
    nets: int

    def gates(self) -> Iterator[tuple[CellInstance, CellOutput]]:
        """Each output of each cell."""
        return ((cell, output) for cell in self.cells for output in cell.outputs)


def read_netlist(verilog: Path, *, top: str, liberty: Path, log: Path) -> GateNetlist:
    """The flat module ``top``.

    Raises:
        ToolError: Yosys cannot read it, a net has no driver or several, or a cell is neither logic
            nor a plain flip-flop.
    """
    with scratch_folder({"gates.v": verilog, "cells.lib": liberty}) as scratch:
        command: list[str | Path] = [require_tool("yosys"), "-q", "-p", _SCRIPT]
        run_tool(command, purpose="read the netlist", cwd=scratch, log=log)
        modules = json.loads((scratch / "gates.json").read_bytes())["modules"]
    if top not in modules:
        raise ToolError(f"the netlist has no module {top}", log)

    module = modules[top]
    instances = {name: each for name, each in module["cells"].items() if each["connections"]}
    kinds = {each["type"] for each in instances.values()}
    functions = {kind: _outputs(kind, modules.get(kind)) for kind in kinds}
    named = (bit for net in module["netnames"].values() for bit in net["bits"])
    spare = count(max(bit for bit in named if isinstance(bit, int)) + 1)

    def nets(bits: list[int | str]) -> list[int]:
        return [bit if isinstance(bit, int) else _CONSTANTS.get(bit, -1) for bit in bits]

    def ports(direction: str) -> dict[str, list[int]]:
        found = module["ports"].items()
        return {name: nets(port["bits"]) for name, port in found if port["direction"] == direction}

    cells = []
    for name, each in instances.items():
        outputs = functions[each["type"]]
        pins = {pin: nets(bits)[0] for pin, bits in each["connections"].items() if bits}
        pins |= {output.pin: next(spare) for output in outputs if output.pin not in pins}
        cells.append(CellInstance(name, pins, outputs))
    netlist = GateNetlist(
        inputs=ports("input"), outputs=ports("output"), cells=cells, nets=next(spare)
    )
    _check_driven(netlist)
    return netlist


def _check_driven(netlist: GateNetlist) -> None:
    """The simulator has no unknown value, so it would hide an open or a short."""
    driven = set(_CONSTANTS.values()).union(*netlist.inputs.values())
    for cell, output in netlist.gates():
        if (net := cell.pins[output.pin]) in driven:
            raise ToolError(f"the net on the pin {output.pin} of {cell.name} has another driver")
        driven.add(net)
    for cell, output in netlist.gates():
        for pin in output.inputs:
            if cell.pins.get(pin) not in driven:
                raise ToolError(f"nothing in the netlist drives the pin {pin} of {cell.name}")
    for name, nets in netlist.outputs.items():
        if not driven.issuperset(nets):
            raise ToolError(f"nothing in the netlist drives a bit of the port {name}")


def _outputs(kind: str, module: Mapping[str, Any] | None) -> tuple[CellOutput, ...]:
    """The functions of a type of cell, which Yosys has made of ANDs, NOTs and flip-flops."""
    refusal = ToolError(f"cannot simulate the cell {kind}: it is not logic or a plain flip-flop")
    if module is None:
        raise refusal
    ports = {name: (port["direction"], port["bits"][0]) for name, port in module["ports"].items()}
    inputs = {bit: name for name, (direction, bit) in ports.items() if direction == "input"}
    if len(inputs) > _MOST_INPUTS:
        raise refusal
    drivers = {}
    for part in module["cells"].values():
        wires = {pin: bits[0] for pin, bits in part["connections"].items()}
        drivers[wires.get("Y", wires.get("Q"))] = part["type"], wires

    def value(bit: int | str, row: int) -> int:
        if bit in inputs:
            return row >> list(inputs).index(bit) & 1
        match drivers.get(bit):
            case "$_AND_", wires:
                return value(wires["A"], row) & value(wires["B"], row)
            case "$_NOT_", wires:
                return 1 - value(wires["A"], row)
            case None if isinstance(bit, str) and bit in _CONSTANTS:
                return _CONSTANTS[bit]
        raise refusal

    def output(pin: str, bit: int | str) -> CellOutput:
        match drivers.get(bit):
            case "$_DFF_P_", {"C": clock, "D": data} if clock in inputs and data in inputs:
                return CellOutput(pin, (inputs[clock], inputs[data]), None)
        table = sum(value(bit, row) << row for row in range(1 << len(inputs)))
        return CellOutput(pin, tuple(inputs.values()), table)

    return tuple(output(pin, bit) for pin, (way, bit) in ports.items() if way == "output")
