"""Reading the model's rows from the rings of a running short-iteration engine."""

from ...model import Design
from ..lib.pins import Pins
from ..lib.verilog import Location

# The unit that keeps each field of the model's rows.
_UNITS = {"value": "values", "x": "x", "y": "y"}


def rings(design: Design) -> dict[tuple[str, str], Location]:
    """The ring of each row and field that the core keeps."""
    return {
        (row, field): Location(("engine", unit), f"{row}_ring")
        for row in ("halved", "kept")
        for field, unit in _UNITS.items()
        if field != "y" or not design.inverse_only
    }


def read_rings(pins: Pins, design: Design) -> dict[tuple[str, str], int]:
    """The numbers in :func:`rings`. They are whole only between two passes."""
    return {key: pins.inner(ring).value.to_signed() for key, ring in rings(design).items()}
