"""The estimate's first half: from Verilog to a flat netlist of library cells, by Yosys and ABC."""

import json

from ..host import InputError
from .pdk import LATCH_MAP, LIBERTY, LIBRARY
from .scratch import ScratchFolder

NETLIST = "netlist.v"

_PREFIX = f"{LIBRARY}__"
_FLIP_FLOPS = tuple(_PREFIX + family for family in ("df", "edf", "sdf", "sedf"))

#: Patterns for the cells that no step may choose.
EXCLUDED_CELLS = tuple(
    f"{_PREFIX}{family}*"
    for family in (
        *("sdf", "sedf", "edf"),  # flip-flops with scan or an enable
        *("dly", "clkdly"),  # delay lines
        *("lpflow_", "probe", "macro"),  # power gating, test points and spares
    )
)

_ABC_SCRIPT = [
    *("&get -n", "&st", "&dch", "&nf", "&put"),  # restructure, and map for delay
    *("topo", "buffer -p -c -N 10"),  # keep each fan-out to ten
    *("topo", "upsize -c", "dnsize -c"),  # size the gates
]
# What ABC assumes at the edges of the logic: a driver, and a load in fF.
_ABC_CONSTRAINTS = [f"set_driving_cell {_PREFIX}buf_2", "set_load 5"]


def synthesise(scratch: ScratchFolder, top: str) -> dict[str, int]:
    """Write ``NETLIST``, and return its counts and the sum of its cells' areas.

    Raises:
        InputError: The circuit has a part that the library has no cell for.
    """
    scratch.write("mapping.abc", _ABC_SCRIPT)
    scratch.write("mapping.constr", _ABC_CONSTRAINTS)
    library = " ".join([f"-liberty {LIBERTY}", *(f"-dont_use {cell}" for cell in EXCLUDED_CELLS)])
    tie = f"{_PREFIX}conb_1"
    commands = [
        *scratch.read_commands,
        *(f"setattr {scope}-unset keep_hierarchy" for scope in ("-mod ", "")),
        "delete t:$print t:$check",  # $display and assertions make no gates
        f"synth -top {top} -flatten -noabc",
        f"dfflibmap {library}",
        *([f"techmap -map {LATCH_MAP}"] if LATCH_MAP in scratch.tools.pdk.files else []),
        f"abc {library} -script mapping.abc -constr mapping.constr",
        # OpenROAD wants single wires between cells, and a cell behind each constant.
        "setundef -zero",
        "splitnets",
        "opt_clean -purge",
        f"hilomap -singleton -locell {tie} LO -hicell {tie} HI",
        f"tee -q -o size.json stat -liberty {LIBERTY} -json",
        f"write_verilog -noexpr -noattr -nodec -nohex {NETLIST}",
    ]
    scratch.yosys("synthesis.ys", commands, purpose="synthesise the Verilog")

    totals = json.loads(scratch.read("size.json"))["design"]
    counts: dict[str, int] = totals["num_cells_by_type"]
    if foreign := sorted(cell for cell in counts if not cell.startswith(_PREFIX)):
        raise InputError(f"{top} needs {', '.join(foreign)}, which {LIBRARY} has no cell for")
    scratch.write(NETLIST, [_unsigned(line) for line in scratch.read(NETLIST).splitlines()])
    return {
        "cells": totals["num_cells"],
        "flip_flops": sum(count for cell, count in counts.items() if cell.startswith(_FLIP_FLOPS)),
        "area_um2": round(totals.get("area", 0)),
    }


def _unsigned(line: str) -> str:
    """OpenROAD reads only structural Verilog, in which a net has no sign."""
    return line.replace(" signed ", " ", 1) if line.split()[1:2] == ["signed"] else line
