"""The plain cores and peripherals that are proved."""

from ...model import MIN_WIDTH, Design
from ..lib.families import each
from ..peripheral.wipe import wipe

DESIGNS = SMALL = {"plain": Design(engine="plain", width=MIN_WIDTH)}
HARNESSES = each(wipe, SMALL, bus="apb")
