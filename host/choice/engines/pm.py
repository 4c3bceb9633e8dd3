"""``pm`` is the same logic at each bit, and its selects fan out to them all."""

from math import log2

from . import Costs, no_blocks

COSTS = Costs(
    tunings=lambda target: [{"even": 4, "odd": 4}],
    area_terms=lambda d, target: [1, d.width, 0 if d.inverse_only else d.width],
    period_terms=lambda d, target: [1, log2(d.width * (2 if d.inverse_only else 3))],
    blocks=no_blocks,
)
