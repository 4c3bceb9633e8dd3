"""The delays in an SDF file as OpenSTA writes it, in ns and with a full stop between names."""

import re
from collections import defaultdict
from statistics import fmean

from ...host.errors import ToolError

_ENTRY = re.compile(r"\((INSTANCE|IOPATH|INTERCONNECT) (.*)")
_TRIPLE = re.compile(r"\(([-\d.e+]+):[-\d.e+]*:([-\d.e+]+)\)")


class SdfDelays:
    """The time from a net's change to that of each output that it feeds."""

    def __init__(self, text: str) -> None:
        self._wires: dict[str, tuple[float, float]] = {}
        self._arcs: dict[tuple[str, str, str], list[tuple[float, float]]] = defaultdict(list)
        instance = ""
        for keyword, rest in _ENTRY.findall(text.replace("\\", "")):
            if keyword == "INSTANCE":
                instance = rest.strip().removesuffix(")")
            elif times := [500 * (float(low) + float(high)) for low, high in _TRIPLE.findall(rest)]:
                source, target, _ = re.sub(r"\(\w+edge (\w+)\)", r"\1", rest).split(maxsplit=2)
                if keyword == "IOPATH":
                    self._arcs[instance, source, target].append((times[-1], times[0]))
                else:
                    self._wires[target] = times[-1], times[0]

    def through_cell(self, cell: str, pin: str, output: str) -> tuple[float, float]:
        """The ps for ``output`` to fall and to rise. An XOR has two arcs, and gets their mean.

        Raises:
            ToolError: The file has no such arc, so it is not this netlist's.
        """
        if not (arcs := self._arcs.get((cell, pin, output))):
            raise ToolError(f"OpenSTA gave no delay from {pin} to {output} of the cell {cell}")
        falls, rises = zip(*arcs, strict=True)
        return fmean(falls), fmean(rises)

    def along_wire(self, cell: str, pin: str) -> float:
        """The ps from a net's driver to this pin."""
        return sum(self._wires.get(f"{cell}.{pin}", ())) / 2
