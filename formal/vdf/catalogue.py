"""The squarers that the project proves."""

from ...model import Design
from ..lib.families import distinct_presets

SMALL = {"vdf-narrow": Design(engine="vdf", width=64)}
DESIGNS = distinct_presets("vdf") | SMALL
