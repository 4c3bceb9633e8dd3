"""Reading the figures from the file that nextpnr's ``--report`` writes."""

import json
from dataclasses import dataclass
from pathlib import Path

from ...host.errors import ToolError

# For each kind of cell that a core can run out of, its key in a report and its name in a message.
_CELLS = {
    "TRELLIS_COMB": ("trellis_comb", "logic cells"),
    "TRELLIS_FF": ("flip_flops", "flip-flops"),
    "MULT18X18D": ("dsp_blocks", "multipliers"),
    "DP16KD": ("block_rams", "block RAMs"),
}


@dataclass(frozen=True)
class Figures:
    """What nextpnr found."""

    counts: dict[str, float]  # of cells, under their keys in a report
    shortages: list[str]  # in words, each kind of cell of which the part has too few
    max_mhz: float | None  # the limit of the slowest clock, if any is timed


def read_figures(file: Path, log: Path) -> Figures:
    """The figures in ``file``. Raises :class:`ToolError`, with ``log``, if it lacks them."""
    try:
        stored = json.loads(file.read_bytes())
        usage = stored["utilization"]
        cells = {kind: (usage[kind]["used"], usage[kind]["available"]) for kind in _CELLS | usage}
        limits = [float(clock["achieved"]) for clock in stored["fmax"].values()]
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        reason = f"{type(error).__name__}: {getattr(error, 'strerror', None) or error}"
        raise ToolError(f"cannot read nextpnr's {file.name}: {reason}", log) from None

    counts = {key: cells[kind][0] for kind, (key, _) in _CELLS.items()}
    counts["trellis_comb_available"] = cells["TRELLIS_COMB"][1]
    names = {kind: name for kind, (_, name) in _CELLS.items()}
    shortages = [
        f"{used:,} {names.get(kind, kind)} of {available:,}"
        for kind, (used, available) in cells.items()
        if used > available
    ]
    return Figures(counts, shortages, min(limits, default=None))
