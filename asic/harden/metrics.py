"""From LibreLane's metrics to the report's figures, and from those to a verdict."""

import math
from collections.abc import Mapping
from typing import Any

from ...host import ToolError
from .config import CORNERS, UNROUTED_WIRES
from .plan import STAGES

Figures = dict[str, float]

#: Each count of errors: the stage that makes it, its metric, and the name of its check.
CHECKS = {
    "routing_drc_errors": ("routing", "route__drc_errors", "router DRC"),
    "antenna_errors": ("routing", "antenna__violating__nets", "antenna"),
    # LibreLane only counts these. A routed net with no extracted wire is timed as if it had none.
    "extraction_errors": ("routing", "timing__unannotated_net_filtered__count", "wire extraction"),
    "magic_drc_errors": ("gds", "magic__drc_error__count", "Magic DRC"),
    "klayout_drc_errors": ("gds", "klayout__drc_error__count", "KLayout DRC"),
    "lvs_errors": ("gds", "design__lvs_error__count", "LVS"),
    "xor_errors": ("gds", "design__xor_difference__count", "GDS XOR"),
}
# LibreLane passes over this one where it has no rules to run.
_OPTIONAL = "klayout_drc_errors"

# The other figures that are a metric as it stands, and the stage that first gives each.
_PLAIN = {
    "die_area_um2": ("placement", "design__die__area"),
    "wire_um": ("routing", "route__wirelength"),
    "slew_violations": ("routing", "design__max_slew_violation__count"),
    "capacitance_violations": ("routing", "design__max_cap_violation__count"),
}


def read_figures(stage: str, metrics: Mapping[str, Any], clock_ns: float) -> Figures:
    """What is known at the end of ``stage``, which was timed with a period of ``clock_ns``.

    Raises:
        ToolError: A metric is missing. A check that did not run must not pass for one that did.
    """
    figures = _size(metrics) | _timing(stage, metrics, clock_ns)
    for name, (first, metric, *_) in (_PLAIN | CHECKS).items():
        if _has_reached(stage, first) and (metric in metrics or name != _OPTIONAL):
            figures[name] = round(_number(metrics, metric))
    return figures


def shortest_period(figures: Figures) -> float:
    """The period that works at every corner."""
    return max(figures[f"period_{corner}_ns"] for corner in CORNERS)


def faults(figures: Figures, clock_ns: float) -> list[str]:
    """What is wrong with a build that ends with these figures."""
    found = []
    worst = max(CORNERS, key=lambda corner: figures[f"period_{corner}_ns"])
    if (needed := shortest_period(figures)) > clock_ns:
        found.append(
            f"the clock of {clock_ns:g} ns is missed: the {worst} corner needs {needed} ns"
        )
    for corner in CORNERS:
        if (slack := figures.get(f"hold_slack_{corner}_ns", 0)) < 0:
            found.append(f"hold is missed by {-slack} ns at the {corner} corner")
    for name, (*_, check) in CHECKS.items():
        if figures.get(name):
            found.append(f"{check} errors: {figures[name]:,}")
    return found


def _size(metrics: Mapping[str, Any]) -> Figures:
    """The cells and their area, less the fillers that take up the rest of a routed core."""
    figures = {}
    for name, metric in (("cells", "count"), ("area_um2", "area")):
        fillers = metrics.get(f"design__instance__{metric}__class:fill_cell", 0)
        figures[name] = round(_number(metrics, f"design__instance__{metric}") - fillers)
    return figures


def _timing(stage: str, metrics: Mapping[str, Any], clock_ns: float) -> Figures:
    """Each corner's figures at its worst wires. They are rounded to the safe side."""
    wires = ["nom" if stage == "synthesis" else UNROUTED_WIRES]
    if _has_reached(stage, "routing"):
        wires = ["min", "nom", "max"]

    def slack_ps(check: str, corner: str) -> int:
        names = (f"{check}__ws__corner:{each}_{CORNERS[corner]}" for each in wires)
        return math.floor(1000 * min(_number(metrics, name) for name in names))

    def period_ns(check: str, corner: str) -> float:
        return round(clock_ns - slack_ps(check, corner) / 1000, 6)

    figures = {f"period_{each}_ns": period_ns("timing__setup", each) for each in CORNERS}
    figures |= {f"inner_period_{each}_ns": period_ns("xgcd__inner", each) for each in CORNERS}
    if _has_reached(stage, "global-routing"):  # Hold means nothing without a clock tree.
        figures |= {f"hold_slack_{c}_ns": slack_ps("timing__hold", c) / 1000 for c in CORNERS}
    return figures


def _has_reached(stage: str, other: str) -> bool:
    return STAGES.index(stage) >= STAGES.index(other)


def _number(metrics: Mapping[str, Any], name: str) -> float:
    value = metrics.get(name)
    # OpenSTA gives a slack of 1e30 or more where it has timed no path.
    if not isinstance(value, int | float) or not abs(value) < 1e20:
        raise ToolError(f"LibreLane did not measure {name}")
    return value
