"""Looking at, and tampering with, the RAM in a polynomial inverter's Verilog."""

from random import Random
from typing import Any

from ...model import Design
from ...model.poly import Ring, schedule
from ..lib.verilog import Location

_ROWS = ("bus", "peripheral", "engine", "rows")


def rams(design: Design) -> list[Location]:
    """Those that a small ``design`` must have, and that its simulator must show."""
    is_flat = schedule.is_flat(Ring.parse(design.ring), design.lanes)
    return [] if is_flat else [Location(_ROWS, name) for name in ("upper", "lower")]


class RamWords:
    """Every word of the :func:`rams`."""

    def __init__(self, dut: Any, design: Design) -> None:
        self._handles = {
            at._replace(name=f"{at.name}[{index}]"): at.within(dut)[index]
            for at in rams(design)
            for index in range(len(at.within(dut)))
        }

    def read(self) -> dict[Location, str]:
        """What each holds."""
        return {location: str(handle.value) for location, handle in self._handles.items()}

    def scramble(self, random: Random) -> None:
        """Writes random bits."""
        for handle in self._handles.values():
            handle.value = random.getrandbits(len(handle))
