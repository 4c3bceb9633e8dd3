"""The files that LibreLane reads. They suffice for `librelane config.json` to repeat a build."""

import json
from pathlib import Path

from ..pdk import LIBRARY
from .closure import Timing
from .floorplan import PIN_SPACING_UM, Floorplan
from .macro import Macro
from .pins import pin_order

CONFIG = "config.json"

#: The cells' corners. LibreLane puts that of the wires in front: ``min_``, ``nom_`` or ``max_``.
CORNERS = {"slow": "ss_100C_1v60", "typical": "tt_025C_1v80", "fast": "ff_n40C_1v95"}
#: The name of the usual wires, until they are extracted. Gates are sized for the corner that
#: LibreLane loads first, and it goes by a hash of the names. With this one, the slow corner does.
UNROUTED_WIRES = "min"
_SLOW, _TYPICAL, _FAST = (f"{UNROUTED_WIRES}_{corner}" for corner in CORNERS.values())

_FIXED_FILES = ("constraints.sdc", "corners.tcl", "excluded.cells")
_LAYOUT_SDC, _PIN_ORDER = "layout.sdc", "pins.cfg"

_META = {
    "version": 2,
    "flow": "Classic",
    # In place of the usual four analyses between synthesis and routing, one ends each stage.
    "substituting_steps": {
        "OpenROAD.STAMidPNR*": None,
        "+OpenROAD.DetailedPlacement": "OpenROAD.STAMidPNR",
        # Each repair routes afresh, which would undo any work on the antennas before it.
        "OpenROAD.GlobalRouting": None,
        "OpenROAD.RepairAntennas": None,
        # Timing repair enlarges gates with no regard for the slews of their drivers.
        "+OpenROAD.ResizerTimingPostGRT": "OpenROAD.RepairDesignPostGRT",
        "+OpenROAD.RepairDesignPostGRT-1": "OpenROAD.RepairAntennas",
        "+OpenROAD.RepairAntennas": "OpenROAD.STAMidPNR",
        # These only write reports. Antennas are checked again after their repair, and once routed.
        "OpenROAD.DumpRCValues": None,
        "OpenROAD.CheckAntennas": None,
    },
}

_SYNTHESIS = {
    "RUN_LINTER": False,  # The Verilog is generated.
    "SYNTH_STRATEGY": "DELAY 0",
    "SYNTH_CORNER": _SLOW,
    "SYNTH_EXCLUDED_CELL_FILE": "dir::excluded.cells",
    # ABC's buffers make this stage's period meaningful. They give way to ones that know the wires.
    "SYNTH_ABC_BUFFERING": True,
    "MAX_FANOUT_CONSTRAINT": 20,
    "OUTPUT_CAP_LOAD": 5,  # ABC puts this many fF on the logic before each flip-flop too.
}

_ANALYSIS = {
    "PNR_SDC_FILE": f"dir::{_LAYOUT_SDC}",
    "SIGNOFF_SDC_FILE": "dir::constraints.sdc",
    "STA_EXTRA_CORNER_TCL_FILE": "dir::corners.tcl",
    "MAX_TRANSITION_CONSTRAINT": 1.0,
    "PNR_CORNERS": [_SLOW, _TYPICAL, _FAST],
    "TIMING_VIOLATION_CORNERS": ["*"],  # By default only the typical corner must meet the clock.
    "STA_MAX_VIOLATOR_COUNT": 100,
}

_PLACEMENT = {
    # The placer builds each net's buffers for its slack, and places them with the rest. Left to
    # the later repair, a select with hundreds of loads gets a long chain of them.
    "PL_TIMING_DRIVEN": True,
    "PL_KEEP_RESIZE_BELOW_OVERFLOW": 1,
    # Spreading the cells where wires crowd lengthens those by a fifth, and frees nothing.
    "PL_ROUTABILITY_DRIVEN": False,
    # Each output has a gate of its own, or comes from a flip-flop, and repair sizes that.
    "DESIGN_REPAIR_BUFFER_OUTPUT_PORTS": False,
    "DESIGN_REPAIR_MAX_SLEW_PCT": 10,
}

# Few, full leaves make a tree of three levels. Its delay counts against every output, and what it
# adds beyond the inputs' 2 ns would need a hold buffer on each of them.
_CLOCK_TREE = {
    "CTS_CORNERS": [_TYPICAL],
    "CTS_CLK_BUFFERS": [f"{LIBRARY}__clkbuf_{size}" for size in (16, 8)],
    "CTS_SINK_CLUSTERING_SIZE": 40,
    "CTS_SINK_CLUSTERING_MAX_DIAMETER": 140,
    "CTS_APPLY_NDR": "none",
}

_REPAIR = {
    "RSZ_CORNERS": [f"max_{CORNERS['slow']}", _FAST],  # Of this pair too, the slow one comes first.
    # Repair would take delay lines and the weakest buffers for their small size, on any path.
    "EXTRA_EXCLUDED_CELLS": [f"{LIBRARY}__{cells}" for cells in ("*dly*", "buf_1", "clkbuf_1")],
    # The routes add a tenth to the placed period, and most of that is won back once they are known.
    "RUN_POST_GRT_DESIGN_REPAIR": True,
    "RUN_POST_GRT_RESIZER_TIMING": True,
    "GRT_RESIZER_RUN_GRT": False,
    "GRT_DESIGN_REPAIR_MAX_SLEW_PCT": 35,  # For the detours and the coupling still to come.
    # Hold is mended even on a path that misses its aim.
    **{f"{step}_RESIZER_ALLOW_SETUP_VIOS": True for step in ("PL", "GRT")},
    **{f"{step}_RESIZER_SETUP_SLACK_MARGIN": 0 for step in ("PL", "GRT")},
}

# The wires before extraction, in kΩ and pF for each µm. The technology's own figures leave out the
# capacitance between neighbours, so that timing repair would see too little delay. Repair sees a
# crowded wire's, so that no weak gate is left on a wire that may turn out to be one.
_WIRES = {
    "LAYERS_RC": {
        f"{wires}_*": {
            layer: {"res": resistance, "cap": capacitance}
            for layers, resistance in ((("met1", "met2"), 0.00089), (("met3", "met4"), 0.00016))
            for layer in layers
        }
        for wires, capacitance in (("min", 0.00017), ("nom", 0.00017), ("max", 0.00021))
    },
    "SIGNAL_WIRE_RC_LAYERS": ["met2"],
    "CLOCK_WIRE_RC_LAYERS": ["met3"],
    # The share of each layer, from li1 up, that global routing leaves free. Long wires then go on
    # met3 and met4, and the detailed router has room to reach the pins. A 0 would mean 0.3.
    "GRT_LAYER_ADJUSTMENTS": [0.99, 0.5, 0.35, 0.01, 0.01, 0.01],
}

# Unless they are given an order, each pin goes on the edge near the logic that it serves.
_PINS = {
    "IO_PIN_PLACEMENT_MODE": "matching",
    "IO_PIN_V_LAYER": "met2",
    "IO_PIN_H_LAYER": "met3",
    "IO_PIN_MIN_DISTANCE": PIN_SPACING_UM,
}

# The macro leaves met5 to the chip, whose grid crosses these straps and connects to them.
_POWER_GRID = {
    "RT_MAX_LAYER": "met4",
    "PDN_MULTILAYER": False,
    "PDN_VERTICAL_LAYER": "met4",
    "PDN_VWIDTH": 1.6,
    "PDN_VPITCH": 80,
    "RUN_IRDROP_REPORT": False,  # The drop depends on where the chip feeds the straps.
}


def input_names(top: str) -> list[str]:
    """The names that ``input_files`` may have."""
    return [CONFIG, f"{top}.v", _LAYOUT_SDC, _PIN_ORDER, *_FIXED_FILES]


def input_files(macro: Macro, timing: Timing, floorplan: Floorplan | None) -> dict[str, str]:
    """Each file's name and text. There is no ``floorplan`` until synthesis has sized the cells."""
    files = {f"{macro.top}.v": macro.verilog} | {name: _text(name) for name in _FIXED_FILES}
    aims = [name for name in vars(timing) if name.endswith("_aim_ns")]
    lines = [f"set {name} {getattr(timing, name)}" for name in aims]
    files[_LAYOUT_SDC] = "\n".join([*lines, "", _text(_LAYOUT_SDC)])
    config = {
        "meta": _META,
        "DESIGN_NAME": macro.top,
        "VERILOG_FILES": [f"dir::{macro.top}.v"],
        "PDK": "sky130A",
        "STD_CELL_LIBRARY": LIBRARY,
        "CLOCK_PORT": macro.clock,
        "CLOCK_PERIOD": timing.clock_ns,
        **{f"{step}_RESIZER_HOLD_SLACK_MARGIN": timing.hold_margin_ns for step in ("PL", "GRT")},
        **(_SYNTHESIS | _ANALYSIS | _PLACEMENT | _CLOCK_TREE | _REPAIR),
        **(_WIRES | _PINS | _POWER_GRID),
    }
    if floorplan:
        config |= {"FP_SIZING": "absolute", "DIE_AREA": [0, 0, *floorplan.die]}
        config |= floorplan.settings
    if floorplan and floorplan.has_pin_order:
        files[_PIN_ORDER] = pin_order(macro)
        config["IO_PIN_ORDER_CFG"] = f"dir::{_PIN_ORDER}"
    return files | {CONFIG: json.dumps(config, indent=2) + "\n"}


def _text(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")
