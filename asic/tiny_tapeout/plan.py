"""All that decides a project's files, and the reasons to refuse one."""

import unicodedata
from dataclasses import dataclass

from ...host import InputError
from ...host.notation.numbers import quote
from ...model import Design
from ...model.jobs import GCD
from .forecast import cell_area, clock_period
from .tiles import EASY_FILL, LARGEST, MOST_FILL, TILES, row_area, smallest_tiles
from .top import top_name

# Control characters, line breaks, bytes that were not text, and code points with no character.
_NOT_TEXT = {"Cc", "Zl", "Zp", "Cs", "Cn"}


@dataclass(frozen=True, kw_only=True)
class TapeoutPlan:
    """See :func:`plan_project`.

    Attributes:
        area_um2: The estimate for the synthesised cells.
    """

    design: Design
    debug: bool
    top: str
    author: str
    tiles: str
    area_um2: float
    period_ns: int

    @property
    def fill(self) -> float:
        """The share of the rows that those cells take."""
        return self.area_um2 / row_area(self.tiles)

    @property
    def clock_hz(self) -> int:
        """The highest frequency that the period allows."""
        return 10**9 // self.period_ns


def plan_project(
    design: Design, *, top: str, author: str, tiles: str | None = None, debug: bool = False
) -> TapeoutPlan:
    """The project for ``design``, in ``tiles`` or else the smallest size that has room for it.

    Raises:
        InputError: It does not fit, is not an integer core, or has no usable ``author``.
        DesignError: ``top`` is no name, or the engine has no debug mode.
    """
    if design.job is not GCD:
        raise InputError(
            "a Tiny Tapeout project's test and datasheet are for an integer GCD or inverse, "
            f"not for the {design.engine} engine; --bus spi gives its Verilog alone"
        )
    if not author.strip() or _NOT_TEXT.intersection(map(unicodedata.category, author)):
        raise InputError(f"the author must be one line of text, not {quote(author)}")
    top = top_name(top)
    area = cell_area(design, debug=debug)
    return TapeoutPlan(
        design=design,
        debug=debug,
        top=top,
        author=author.strip(),
        tiles=_size(area, tiles),
        area_um2=area,
        period_ns=clock_period(design),
    )


def _size(area: float, wanted: str | None) -> str:
    if wanted is not None and wanted not in TILES:
        raise InputError(f"there is no size {quote(wanted)}: choose from {', '.join(TILES)}")
    if wanted and area <= MOST_FILL * row_area(wanted):
        return wanted
    smallest = smallest_tiles(area)
    if smallest and not wanted:
        return smallest

    tiles = wanted if wanted and smallest else LARGEST
    advice = "a narrower core is smaller, and so are --engine sict and --inverse-only"
    if smallest:
        advice = f"{smallest} has room"
    elif area <= MOST_FILL * row_area(LARGEST):
        advice += f"; --tiles {LARGEST} tries it anyway"
    size = f"Tiny Tapeout's largest size, {tiles}" if tiles == LARGEST else f"{tiles} tiles"
    raise InputError(
        f"the design does not fit {size}: its cells take an estimated {area / 1e6:.3f} mm², "
        f"and that has room for {EASY_FILL * row_area(tiles) / 1e6:.3f} mm²; {advice}"
    )
