"""``limb`` is multipliers and RAM. An FPGA has blocks for both, and sky130 builds them of cells."""

from math import ceil, log2

from ....model import Design
from ....model.limb.schedule import ARRANGEMENTS, LIMB_BITS
from ....rtl.lib.ram import is_block_ram
from ....rtl.limb.formats import numbers_layout
from ..targets import Technology
from . import Costs

# An ECP5's block RAM has words of up to 36 bits, and its logic cells make RAMs of 16 words.
_BLOCK_WIDTH, _CELL_DEPTH = 36, 16
# Where it has the choice, Yosys 0.69 takes a block over a ``_cost_in_cells`` of about this much.
_BLOCK_COST = 140


def _tunings(target: Technology) -> list[dict[str, int]]:
    """Several lanes of multipliers are worth having only in DSP blocks."""
    return [
        {"multipliers": multipliers}
        for multipliers, shape in ARRANGEMENTS.items()
        if target.is_fpga or shape.lanes == 1
    ]


def _rams(design: Design) -> list[tuple[int, int]]:
    """The width and depth of the numbers' RAM, and of the modulus's."""
    shape = ARRANGEMENTS[design.multipliers]
    widths = (numbers_layout(shape).size, LIMB_BITS * shape.lanes)
    return [(width, shape.depth(design.width)) for width in widths]


def _cost_in_cells(width: int, depth: int) -> float:
    """Each layer of small RAMs after the first needs a multiplexer too."""
    layers = ceil(depth / _CELL_DEPTH)
    return width * (layers + (layers - 1) / 2)


def _block_rams(width: int, depth: int) -> int:
    blocks = ceil(width / _BLOCK_WIDTH)
    is_cheaper = blocks * _BLOCK_COST < _cost_in_cells(width, depth)
    return blocks if is_cheaper or is_block_ram(width, depth) else 0


def _area_terms(design: Design, target: Technology) -> list[float]:
    shape, rams = ARRANGEMENTS[design.multipliers], _rams(design)
    if not target.is_fpga:
        return [1, design.multipliers, sum(width * depth for width, depth in rams)]
    in_cells = sum(_cost_in_cells(*ram) for ram in rams if not _block_rams(*ram))
    return [1, design.multipliers, shape.is_narrow, in_cells, log2(design.width)]


def _period_terms(design: Design, target: Technology) -> list[float]:
    if target.is_fpga:
        return [1, design.multipliers]
    return [1, not ARRANGEMENTS[design.multipliers].is_narrow, log2(design.width)]


def _blocks(design: Design) -> tuple[int, int]:
    return design.multipliers, sum(_block_rams(*ram) for ram in _rams(design))


COSTS = Costs(tunings=_tunings, area_terms=_area_terms, period_terms=_period_terms, blocks=_blocks)
