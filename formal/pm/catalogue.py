"""The plus-minus cores and peripherals that the project proves."""

from dataclasses import replace
from functools import partial
from itertools import product

from ...model import MIN_WIDTH, Design
from ...model.engines.pm import FACTORS
from ...model.pm_sizes import coefficient_bits, value_bits
from ...rtl.lib.shift import GUARD_BITS
from ..lib.families import distinct_presets, each
from ..peripheral.wipe import wipe
from ..ports import results, twins
from .carry_save import operators

WIDE = distinct_presets("pm")

_KINDS = ("pm1024", "pm255", "p25519-pm")

_PLAIN = Design(width=MIN_WIDTH, even=2, odd=2, late_selects=False, precomputed_control=False)

#: Each kind of preset at the least width, and a core with every option the other way.
SMALL = {
    **{f"{name}-narrow": replace(WIDE[name], width=MIN_WIDTH) for name in _KINDS},
    "plain-narrow": _PLAIN,
}

#: Those, and every other pair of factors.
NARROW = {
    **SMALL,
    **{
        f"{even}-{odd}-narrow": Design(width=MIN_WIDTH, even=even, odd=odd)
        for even, odd in product(FACTORS, repeat=2)
        if all((design.even, design.odd) != (even, odd) for design in SMALL.values())
    },
}

_WIPED = Design(width=MIN_WIDTH, even=8, odd=4)

#: The last two have several segments in a finisher that loops, which no preset has.
DESIGNS = {
    **WIDE,
    **NARROW,
    "plain-40": replace(_PLAIN, width=40),
    "plain-inverse-40": replace(_PLAIN, width=40, inverse_only=True),
}

_WORD_BITS = {
    bits(design) + GUARD_BITS
    for design in DESIGNS.values()
    for bits in (value_bits, coefficient_bits)
}

# The small cores' results are also proved in a second way, by running every request.
CALCULATIONS = each(results.all_requests, SMALL)
HARNESSES = {
    **{f"operators-{bits}": partial(operators, bits) for bits in sorted(_WORD_BITS)},
    **each(twins.no_memory, SMALL),
    **each(wipe, {"pm": _WIPED}, bus="wishbone"),
    **each(wipe, {"pm-debug": _WIPED}, bus="wishbone", debug=True),
}
