"""The polynomial inverters that the project proves."""

from ...model import Design
from ..lib.families import distinct_presets

#: Each kind of rows, and lanes with and without multipliers. A solver can run a whole job.
SMALL = {
    "poly-flat": Design(engine="poly", ring="3:x^3-x-1"),
    "poly-paged": Design(engine="poly", ring="2:x^3+x+1", lanes=2),
    "poly-multipliers": Design(engine="poly", ring="5:x^2+2", lanes=2),
    "poly-chained": Design(engine="poly", ring="2:x^3+x+1", lanes=4, pass_steps=2),
}

# It has rows of several words, whose number is no power of two.
_LONG = Design(engine="poly", ring="7:x^8+3x^5-1", lanes=3)

DESIGNS = {**distinct_presets("poly"), **SMALL, "poly-long": _LONG}
