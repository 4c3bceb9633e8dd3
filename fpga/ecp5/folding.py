"""Folding small LUTs into the carry chains that they feed.

Each half of a CCU2C is a whole LUT4, whose output is the place's propagate signal. Yosys uses only
two of its inputs, as A XOR B. The other two let it compute A XOR f(B, C, D), which saves the LUT
for f and the wire from it.

Where a place does not propagate, its carry out comes from the four lowest entries of the same
table, those for C = D = 0. That carry must equal A, so f has to be 0 there. It often is once its
inputs are reordered, or one of them is inverted in the LUT that makes it.
"""

import json
from collections import Counter
from collections.abc import Container, Iterator
from itertools import combinations, permutations
from pathlib import Path
from typing import Any, NamedTuple

#: As in Yosys's JSON, a net is a number and a constant is a string.
Net = int | str
Cell = dict[str, Any]

_PINS = "ABCD"
# How Yosys sets a half up to add: the table is A XOR B XOR C if D is 1, and A otherwise.
_ADDER_TABLE = "1001011010101010"


class _Wiring(NamedTuple):
    """A way to feed f: the nets on B, C and D, those to invert first, and its eight outputs."""

    order: tuple[Net, ...]
    inverted: tuple[Net, ...]
    outputs: list[int]


def fold_file(file: Path, top: str) -> None:
    """Rewrites a netlist from Yosys, with its module ``top`` folded."""
    netlist = json.loads(file.read_bytes())
    fold(netlist["modules"][top])
    file.write_text(json.dumps(netlist), encoding="utf-8")


def fold(module: dict[str, Any]) -> None:
    """Moves each LUT that only an adder reads into that adder, where there is room."""
    cells: dict[str, Cell] = module["cells"]
    private = _private_luts(module)
    for adder in [cell for cell in cells.values() if cell["type"] == "CCU2C"]:
        for half in "01":
            choices = (
                (kept, fed, wiring)
                for kept, fed in permutations(_addends(adder, half), 2)
                if fed in private
                for wiring in _wirings(cells[private[fed]], private)
                if wiring.outputs[:2] == [0, 0]
            )
            if choice := next(choices, None):
                kept, fed, wiring = choice
                _rewire(adder, half, kept, wiring)
                for net in wiring.inverted:
                    _invert(cells[private[net]])
                del cells[private.pop(fed)]


def _private_luts(module: dict[str, Any]) -> dict[Net, str]:
    """The name of each LUT that has only one reader, by the net between them."""
    cells = module["cells"]
    ends = Counter(net for port in module["ports"].values() for net in port["bits"])
    for cell in cells.values():
        ends.update(net for nets in cell["connections"].values() for net in nets)
    luts = {c["connections"]["Z"][0]: name for name, c in cells.items() if c["type"] == "LUT4"}
    return {net: name for net, name in luts.items() if ends[net] == 2}


def _addends(adder: Cell, half: str) -> list[Net]:
    """The two nets that this half adds, or none if it does anything else."""
    a, b, c, d = (adder["connections"][pin + half][0] for pin in _PINS)
    setting = (adder["parameters"][f"INIT{half}"], adder["parameters"][f"INJECT1_{half}"], c, d)
    return [a, b] if setting == (_ADDER_TABLE, "NO", "0", "1") else []


def _wirings(lut: Cell, invertible: Container[Net]) -> Iterator[_Wiring]:
    """Each way to put the function of ``lut`` on three pins, the fewest inversions first."""
    pins = [lut["connections"][pin][0] for pin in _PINS]
    nets = [net for net in dict.fromkeys(pins) if net not in ("0", "1")]
    if len(nets) > 3:
        return
    table = int(lut["parameters"]["INIT"], 2)

    def output(row: int, order: tuple[Net, ...], inverted: tuple[Net, ...]) -> int:
        levels = {net: (row >> at & 1) ^ (net in inverted) for at, net in enumerate(order)}
        levels |= {"0": 0, "1": 1}
        return table >> sum(levels[net] << at for at, net in enumerate(pins)) & 1

    spare = ["1"] * (3 - len(nets))  # A pin that is tied high needs no wire.
    for count in range(3):
        for inverted in combinations([net for net in nets if net in invertible], count):
            for order in permutations([*nets, *spare]):
                yield _Wiring(order, inverted, [output(row, order, inverted) for row in range(8)])


def _rewire(adder: Cell, half: str, kept: Net, wiring: _Wiring) -> None:
    for pin, net in zip(_PINS, (kept, *wiring.order), strict=True):
        adder["connections"][pin + half] = [net]
    table = ((row & 1) ^ wiring.outputs[row >> 1] for row in reversed(range(16)))
    adder["parameters"][f"INIT{half}"] = "".join(map(str, table))


def _invert(lut: Cell) -> None:
    lut["parameters"]["INIT"] = f"{int(lut['parameters']['INIT'], 2) ^ 0xFFFF:016b}"
