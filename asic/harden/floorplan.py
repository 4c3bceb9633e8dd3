"""The die, which must hold the cells within it and the pins around it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from ...host import ToolError
from ..pdk import ROW_UM, SITE_UM
from ..tiny_tapeout import tiles
from .macro import Macro
from .pins import is_bit_sliced, ordered_width
from .plan import Plan

UTILISATION = 45

#: Two tracks of met3, or nearly three of met2.
PIN_SPACING_UM = 1.36

# Each pin's share of the edge. The excess allows for the corners, and leaves the placer a choice.
_EDGE_PER_PIN_UM = 1.6
# A row of slices has its shortest wires on a die that is this much wider than it is high.
_SLICED_ASPECT = 2
# What stays clear to the left and right of the core, and above and below it.
_MARGINS_UM = (12 * SITE_UM, 4 * ROW_UM)

# A tile's spare room costs nothing, so it goes where small gates crowd their pins together. Padding
# adds two fifths to the cells. If they then exceed this density, the placer spreads them evenly.
_SPREAD = {"GPL_CELL_PADDING": 4, "PL_TARGET_DENSITY_PCT": 50}


@dataclass(frozen=True)
class Floorplan:
    """The ``die``'s width and height in µm, and any ``settings`` that its use demands."""

    die: tuple[float, float]
    has_pin_order: bool = False
    settings: Mapping[str, object] = field(default_factory=dict)


def choose_floorplan(plan: Plan, cells_um2: float, macro: Macro) -> Floorplan:
    """The plan's own die or tiles, or else the least die that serves the cells and the pins.

    Raises:
        ToolError: The plan's die or tiles are too small.
    """
    if plan.tiles:
        _check_room(tiles.TILES[plan.tiles], tiles.MARGINS, cells_um2, macro.pins)
        return Floorplan(tiles.TILES[plan.tiles], settings=_tile_settings(plan.tiles, cells_um2))
    if plan.die:
        _check_room(plan.die, _MARGINS_UM, cells_um2, macro.pins)
        return Floorplan(plan.die, is_bit_sliced(macro) and ordered_width(macro) <= plan.die[0])

    core_um2 = cells_um2 * 100 / (plan.utilisation or UTILISATION)
    if is_bit_sliced(macro):
        width = max(math.sqrt(core_um2 * _SLICED_ASPECT), ordered_width(macro))
    else:
        core_um2 = max(core_um2, (macro.pins * _EDGE_PER_PIN_UM / 4) ** 2)
        width = math.sqrt(core_um2)
    side, end = _MARGINS_UM
    die = math.ceil(width + 2 * side), math.ceil(core_um2 / width + 2 * end)
    return Floorplan(die, is_bit_sliced(macro))


def _check_room(
    die: tuple[float, float], margins: tuple[float, float], cells_um2: float, pins: int
) -> None:
    width, height = die
    core_um2 = (width - 2 * margins[0]) * (height - 2 * margins[1])
    misfit = f"the design does not fit a die of {width} × {height} µm"
    if cells_um2 > core_um2:
        raise ToolError(f"{misfit}: its cells need {cells_um2:,.0f} µm² of {core_um2:,.0f}")
    if (edge := math.ceil(pins * _EDGE_PER_PIN_UM)) > 2 * (width + height):
        raise ToolError(f"{misfit}: its {pins:,} pins need a perimeter of {edge:,} µm")


def _tile_settings(size: str, cells_um2: float) -> dict[str, object]:
    """Tiny Tapeout's margins and power straps, and its pins' stretch of the top edge."""
    first, last = tiles.PIN_SPAN
    barred = ["left:*", "right:*", "bottom:*", f"top:*-{first}", f"top:{last}-*"]
    has_room = cells_um2 <= tiles.EASY_FILL * tiles.row_area(size)
    return {
        **tiles.MARGIN_SETTINGS,
        "PDN_VPITCH": tiles.STRAP_PITCH,
        "IO_EXCLUDE_PIN_REGION": barred,
        **(_SPREAD if has_room else {}),
    }
