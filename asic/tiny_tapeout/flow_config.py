"""A project's ``src/config.json``. Tiny Tapeout's tools add the sources and the outline."""

import json
from math import ceil

from .plan import TapeoutPlan
from .tiles import MARGIN_SETTINGS, STRAP_PITCH

_USUAL_DENSITY, _MOST_DENSITY = 60, 90
# Placement fails if its density is below the cells' share. This allows for the estimate's error.
_HEADROOM = 10

# The values in Tiny Tapeout's template. Most of them make the macro fit their chip.
_THEIRS = {
    "CLOCK_PORT": "clk",
    "RUN_CTS": 1,
    "PL_RESIZER_HOLD_SLACK_MARGIN": 0.1,
    "GRT_RESIZER_HOLD_SLACK_MARGIN": 0.05,
    "DESIGN_REPAIR_BUFFER_OUTPUT_PORTS": 0,
    "FP_SIZING": "absolute",
    **MARGIN_SETTINGS,
    "FP_IO_HLENGTH": 2,
    "FP_IO_VLENGTH": 2,
    "FP_PDN_MULTILAYER": 0,
    "FP_PDN_VPITCH": STRAP_PITCH,
    "RT_MAX_LAYER": "met4",
    "GRT_ALLOW_CONGESTION": 1,
    "MAGIC_DEF_LABELS": 0,
    "MAGIC_WRITE_LEF_PINONLY": 1,
    "RUN_LINTER": 1,
    "LINTER_INCLUDE_PDK_MODELS": 1,
    "RUN_KLAYOUT_DRC": 0,
    "RUN_KLAYOUT_XOR": 0,
}


def flow_config(plan: TapeoutPlan) -> str:
    """LibreLane's settings, with a clock and a density for this design."""
    density = min(max(ceil(100 * plan.fill) + _HEADROOM, _USUAL_DENSITY), _MOST_DENSITY)
    own = {
        "//": "xgcd chose the first two values. The others are Tiny Tapeout's.",
        "CLOCK_PERIOD": plan.period_ns,
        "PL_TARGET_DENSITY_PCT": density,
    }
    return json.dumps(own | _THEIRS, indent=2) + "\n"
