"""Finding the places of a word that have the same circuit.

A datapath repeats one slice a thousand times, and a SAT solver would prove each copy afresh. Two
bits whose gates match one for one compute the same function of their own inputs. So if one of them
is 1 for all inputs, so is the other.
"""

from collections.abc import Mapping, Sequence
from typing import Any

# As in Yosys's JSON, a net is a number and a constant is a string.
_Net = int | str

_BITWISE = ("$not", "$and", "$or", "$xor", "$mux")
_INPUT = "input"


class Gates:
    """A flat module with no registers, from Yosys's ``write_json``."""

    def __init__(self, module: Mapping[str, Any]) -> None:
        self._ports = module["ports"]
        #: For each net, the function that gives it and the nets that this reads.
        self._drivers: dict[_Net, tuple[str, Sequence[_Net]]] = {"0": ("0", ()), "1": ("1", ())}
        for port in self._ports.values():
            if port["direction"] == "input":
                self._drivers |= dict.fromkeys(port["bits"], (_INPUT, ()))
        for cell in module["cells"].values():
            self._add(cell["type"], cell["parameters"], dict(sorted(cell["connections"].items())))

    def _add(self, kind: str, parameters: Mapping[str, str], ports: dict[str, list[_Net]]) -> None:
        if "Y" not in ports:
            raise ValueError(f"a proof by places cannot hold a {kind} cell")
        outputs = ports.pop("Y")
        select = ports.pop("S") if kind == "$mux" else []
        everything = [*select, *(net for port in ports.values() for net in port)]
        place_by_place = kind in _BITWISE and all(len(p) >= len(outputs) for p in ports.values())
        for place, net in enumerate(outputs):
            if kind == "$anyseq":
                self._drivers[net] = (_INPUT, ())
            elif place_by_place:
                self._drivers[net] = (kind, [*select, *(port[place] for port in ports.values())])
            else:
                self._drivers[net] = (f"bit {place} of {kind} {parameters}", everything)

    def distinct_places(self, output: str) -> list[int]:
        """The lowest place of each circuit that occurs among the bits of the port ``output``."""
        first: dict[tuple[str | int, ...], int] = {}
        for place, net in enumerate(self._ports[output]["bits"]):
            first.setdefault(self._circuit(net), place)
        return list(first.values())

    def _circuit(self, output: _Net) -> tuple[str | int, ...]:
        """All the gates behind ``output``, with nets numbered in the order of their first use."""
        nets, numbers = [output], {output: 0}
        description: list[str | int] = []
        for net in nets:  # The list grows as the walk goes on.
            function, reads = self._drivers[net]
            description.append(function)
            for read in reads:
                if read not in numbers:
                    numbers[read] = len(nets)
                    nets.append(read)
                description.append(numbers[read])
        return tuple(description)
