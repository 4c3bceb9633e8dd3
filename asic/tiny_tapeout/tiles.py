"""The sizes that a project can have, and which of them has room for some cells."""

from collections.abc import Mapping

from ..pdk import ROW_UM, SITE_UM

#: The width and height of each size in µm, from the least area up. The figures are those of
#: ``tech/sky130A/tile_sizes.yaml`` in Tiny Tapeout's tt-support-tools.
TILES: Mapping[str, tuple[float, float]] = {
    "1x1": (161.00, 111.52),
    "1x2": (161.00, 225.76),
    "2x2": (334.88, 225.76),
    "3x2": (508.76, 225.76),
    "4x2": (682.64, 225.76),
    "6x2": (1030.40, 225.76),
    "3x4": (508.76, 511.36),
    "8x2": (1378.16, 225.76),
    "4x4": (682.64, 511.36),
    "5x4": (856.52, 511.36),
    "6x4": (1030.40, 511.36),
    "8x4": (1378.16, 511.36),
}
LARGEST = list(TILES)[-1]

_SITES, _ROWS = 6, 1
#: No cell is nearer than this to the left or right edge, and to the top or bottom, in µm.
MARGINS = (_SITES * SITE_UM, _ROWS * ROW_UM)
#: Those, as LibreLane's settings.
MARGIN_SETTINGS: Mapping[str, int] = {
    **{f"{side}_MARGIN_MULT": _SITES for side in ("LEFT", "RIGHT")},
    **{f"{side}_MARGIN_MULT": _ROWS for side in ("TOP", "BOTTOM")},
}
#: The pins lie on the top edge, between these distances from the left, in µm.
PIN_SPAN = (30, 148)
#: The distance from one pair of power straps to the next, in µm.
STRAP_PITCH = 38.87

#: The share of the rows that synthesised cells may fill in a size that is chosen for them. The
#: clock tree and buffers take more. At 56%, the router could not finish a 256-bit ``sict`` core.
EASY_FILL = 0.50
#: A size that they would fill further than this is plainly too small. It is the highest placement
#: density that Tiny Tapeout's configuration reports to have worked.
MOST_FILL = 0.80


def row_area(tiles: str) -> float:
    """The area in µm² that a size has for cells."""
    (width, height), (side, end) = TILES[tiles], MARGINS
    return (width - 2 * side) * (height - 2 * end)


def smallest_tiles(area_um2: float) -> str | None:
    """The first size that synthesised cells of this area fit with ease, if there is one."""
    return next((tiles for tiles in TILES if area_um2 <= EASY_FILL * row_area(tiles)), None)


def is_tall(tiles: str) -> bool:
    """Whether it is four tiles high. Their tools take such a size, but their template omits it."""
    return tiles.endswith("x4")
