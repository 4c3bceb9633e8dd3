"""Finding a user's top module and clock, so that a wrong name is refused before any long work."""

import json
from collections.abc import Collection
from dataclasses import replace

from ..host import InputError
from .scratch import ScratchFolder

_MOST_NAMES = 8


def checked_top(scratch: ScratchFolder) -> str:
    """The circuit's top module, which has the circuit's clock among its inputs.

    Raises:
        InputError: The Verilog does not parse, or has no such module or input.
    """
    circuit = scratch.circuit
    if circuit.top and circuit.is_generated:
        return circuit.top

    reports = ["tee -q -o modules.json stat -json", "tee -q -o inputs.txt select -list i:*"]
    scratch.yosys("hierarchy.ys", [*scratch.read_commands, *reports], purpose="read the Verilog")
    inputs: dict[str, list[str]] = {}
    for line in scratch.read("inputs.txt").splitlines():
        module, _, port = line.partition("/")
        inputs.setdefault(module, []).append(port)
    modules = _modules(scratch.read("modules.json"))
    if not modules:
        raise InputError("the Verilog has no module with anything in it")

    top = circuit.top or _only_root(modules)
    if top not in modules:
        raise InputError(f"there is no module {top}: the Verilog has {_some(modules)}")
    replace(circuit, top=top)  # A name from the Verilog must be as plain as one from the user.
    if circuit.clock.partition("[")[0] not in inputs.get(top, []):
        known = f"it has {_some(inputs[top])}" if top in inputs else "it has no inputs at all"
        raise InputError(f"{top} has no input {circuit.clock} to use as its clock: {known}")
    return top


def _modules(report: str) -> dict[str, set[str]]:
    """Each module's name, and those of the modules and cells that it instantiates."""
    # Without a top module to sum up, Yosys leaves a comma after the last item.
    start = report.index("{", report.index('"modules"'))
    modules, _ = json.JSONDecoder().raw_decode(report, start)
    return {
        name.removeprefix("\\"): set(facts["num_cells_by_type"]) for name, facts in modules.items()
    }


def _only_root(modules: dict[str, set[str]]) -> str:
    roots = set(modules).difference(*modules.values())
    if len(roots) != 1:
        raise InputError(f"name the top module: it could be any of {_some(roots or modules)}")
    return roots.pop()


def _some(names: Collection[str]) -> str:
    more = len(names) - _MOST_NAMES
    return ", ".join(sorted(names)[:_MOST_NAMES]) + (f" and {more} more" if more > 0 else "")
