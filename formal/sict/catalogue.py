"""The short-iteration cores and peripherals that the project proves."""

from ...model import MIN_WIDTH, Design
from ..lib.families import distinct_presets, each
from ..peripheral.wipe import wipe

_FULL = Design(engine="sict", width=MIN_WIDTH)

#: Both kinds of core at the least width, where a pass takes three cycles.
SMALL = {
    "sict-inverse-narrow": Design(engine="sict", width=MIN_WIDTH, inverse_only=True),
    "sict-full-narrow": _FULL,
}

DESIGNS = distinct_presets("sict") | SMALL

HARNESSES = {
    **each(wipe, {"sict": _FULL}, bus="apb"),
    **each(wipe, {"sict-debug": _FULL}, bus="apb", debug=True),
}
