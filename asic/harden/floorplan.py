"""The die, which must hold the cells within it and the pins around it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from ...host import ToolError
from ..tiny_tapeout import tiles
from .plan import Plan

UTILISATION = 45

#: Two tracks of met3, or nearly three of met2.
PIN_SPACING_UM = 1.36

# Each pin's share of the edge. The excess allows for the corners, and leaves the placer a choice.
_EDGE_PER_PIN_UM = 1.6
_SITE_UM, _ROW_UM = 0.46, 2.72
# What stays clear to the left and right of the core, and above and below it.
_MARGINS_UM = (12 * _SITE_UM, 4 * _ROW_UM)


@dataclass(frozen=True)
class Floorplan:
    """The ``die``'s width and height in µm, and any ``settings`` that its use demands."""

    die: tuple[float, float]
    settings: Mapping[str, object] = field(default_factory=dict)


def choose_floorplan(plan: Plan, cells_um2: float, pins: int) -> Floorplan:
    """The plan's own die or tiles, or else the least die that serves the cells and the pins.

    Raises:
        ToolError: The plan's die or tiles are too small.
    """
    edge = math.ceil(pins * _EDGE_PER_PIN_UM)
    if plan.tiles:
        floorplan, margins = Floorplan(tiles.TILES[plan.tiles], _tile_settings()), tiles.MARGINS
    elif plan.die:
        floorplan, margins = Floorplan(plan.die), _MARGINS_UM
    else:
        side = math.sqrt(cells_um2 * 100 / (plan.utilisation or UTILISATION))
        across, up = (math.ceil(max(side + 2 * margin, edge / 4)) for margin in _MARGINS_UM)
        return Floorplan((across, up))

    width, height = floorplan.die
    core_um2 = (width - 2 * margins[0]) * (height - 2 * margins[1])
    misfit = f"the design does not fit a die of {width} × {height} µm"
    if cells_um2 > core_um2:
        raise ToolError(f"{misfit}: its cells need {cells_um2:,.0f} µm² of {core_um2:,.0f}")
    if edge > 2 * (width + height):
        raise ToolError(f"{misfit}: its {pins:,} pins need a perimeter of {edge:,} µm")
    return floorplan


def _tile_settings() -> dict[str, object]:
    """Tiny Tapeout's margins and power straps, and its pins' stretch of the top edge."""
    sites, rows = round(tiles.MARGINS[0] / _SITE_UM), round(tiles.MARGINS[1] / _ROW_UM)
    first, last = tiles.PIN_SPAN
    barred = ["left:*", "right:*", "bottom:*", f"top:*-{first}", f"top:{last}-*"]
    return {
        **{f"{side}_MARGIN_MULT": sites for side in ("LEFT", "RIGHT")},
        **{f"{side}_MARGIN_MULT": rows for side in ("TOP", "BOTTOM")},
        "PDN_VPITCH": tiles.STRAP_PITCH,
        "IO_EXCLUDE_PIN_REGION": barred,
    }
