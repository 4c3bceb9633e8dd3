"""Routes ``limb4096`` on an ECP5, and counts what Yosys makes of it for two other families.

Any arguments are numbers of multipliers to route in place of the preset's. Each report is left in
``build/limb``, from where it can be copied to ``docs/reports``.
"""

import json
import sys
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from builds import COLUMNS, markdown

from xgcd.fpga.ecp5.boards import DEVICES, Part
from xgcd.fpga.ecp5.targets import Bare
from xgcd.fpga.flow import build
from xgcd.host.choice.targets import smallest_ecp5
from xgcd.host.flows.report import Report
from xgcd.host.tools.installed import require_tool
from xgcd.host.tools.processes import run_process, scratch_folder
from xgcd.model import PRESETS, Design
from xgcd.model.notation.markdown import markdown_table
from xgcd.rtl import verilog

PRESET = PRESETS["limb4096"]

KINDS = ("LUTs", "Flip-flops", "DSP blocks", "Block RAMs")
#: Each family's command, the multipliers to try, and how the name of each kind of cell begins.
FAMILIES = {
    "Xilinx 7-series": ("synth_xilinx -flatten -noiopad", (12,), ("LUT", "FD", "DSP", "RAMB")),
    "iCE40 UltraPlus": ("synth_ice40 -dsp", (4, 8), ("SB_LUT", "SB_DFF", "SB_MAC", "SB_RAM")),
}


def route(design: Design) -> Report:
    """On the smallest part of grade 8 that has the multipliers."""
    size = smallest_ecp5(cells=0, dsp_blocks=design.multipliers, block_rams=0)
    device = next(name for name, part in DEVICES.items() if part == f"LFE5U-{size}")
    return build(design, Bare(Part(device, 8)), f"build/limb/{design.multipliers}")


def synthesise(design: Design, command: str) -> Mapping[str, int]:
    """How many there are of each type of cell."""
    with scratch_folder({"xgcd.v": verilog(design)}) as folder:
        script = f"read_verilog xgcd.v; {command} -top xgcd; tee -o cells.json stat -json"
        yosys: list[str | Path] = [require_tool("yosys"), "-qq", "-p", script]
        run_process(yosys, cwd=folder, output=None).check_returncode()
        totals = json.loads((folder / "cells.json").read_bytes())["design"]
    return dict(totals["num_cells_by_type"])


def main() -> None:
    counts = [int(word) for word in sys.argv[1:]] or [PRESET.multipliers]
    print(markdown(COLUMNS["limb"], (route(replace(PRESET, multipliers=n)) for n in counts)))
    table = [["Family", "Multipliers", *KINDS]]
    for family, (command, tried, prefixes) in FAMILIES.items():
        for multipliers in tried:
            cells = synthesise(replace(PRESET, multipliers=multipliers), command).items()
            totals = (sum(n for name, n in cells if name.startswith(p)) for p in prefixes)
            table.append([family, str(multipliers), *(f"{n:,}" for n in totals)])
    print(markdown_table(table))


if __name__ == "__main__":
    main()
