"""Finding the places of a word that have the same circuit.

A datapath repeats one slice a thousand times, and a SAT solver would prove each copy afresh. Two
bits whose gates match one for one compute the same function of their own inputs. So if one of them
is 1 for all inputs, so is the other.

That extends to whole runs, through flip-flops and under assumptions, if the two also agree in which
*shared* nets they read. Those include all that an assumption reads. A run that breaks one place
then gives a run that breaks the other: keep what the shared nets hold, and copy the rest across.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

# As in Yosys's JSON, a net is a number and a constant is a string.
_Net = int | str

_BITWISE = ("$not", "$and", "$or", "$xor", "$mux")
_INPUT = "input"


class Gates:
    """A flat module, from Yosys's ``write_json``."""

    def __init__(self, module: Mapping[str, Any]) -> None:
        self._ports = module["ports"]
        #: For each net, the function that gives it and the nets that this reads.
        self._drivers: dict[_Net, tuple[str, Sequence[_Net]]] = {"0": ("0", ()), "1": ("1", ())}
        for port in self._ports.values():
            if port["direction"] == "input":
                self._drivers |= dict.fromkeys(port["bits"], (_INPUT, ()))
        self._assumed: list[_Net] = []
        self._has_registers = False
        initial = {
            net: level
            for wire in module["netnames"].values()
            for net, level in zip(
                wire["bits"], wire["attributes"].get("init", "")[::-1], strict=False
            )
            if level != "x"
        }
        for cell in module["cells"].values():
            kind, ports = cell["type"], dict(sorted(cell["connections"].items()))
            if kind == "$assume":
                self._assumed += ports["A"] + ports["EN"]
            elif kind in ("$ff", "$anyinit"):
                self._has_registers = True
                for net, taken in zip(ports["Q"], ports["D"], strict=True):
                    self._drivers[net] = (f"{kind} from {initial.get(net)}", [taken])
            elif kind not in ("$assert", "$cover"):
                self._add(kind, cell["parameters"], ports)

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
        word = self._ports[output]["bits"]
        shared = self._shared(word) if self._assumed or self._has_registers else ()
        for place, net in enumerate(word):
            first.setdefault(self._circuit(net, shared), place)
        return list(first.values())

    def _shared(self, word: Sequence[_Net]) -> set[_Net]:
        """All the nets behind an assumption, or behind two places of ``word``."""
        owners: dict[_Net, int] = {}
        met = set(self._assumed)
        for place, output in enumerate(word):
            waiting = [output]
            while waiting:
                if (net := waiting.pop()) not in owners:
                    owners[net] = place
                    waiting += self._drivers[net][1]
                elif owners[net] != place:
                    met.add(net)
        waiting = list(met)
        while waiting:
            behind = set(self._drivers[waiting.pop()][1]) - met
            met |= behind
            waiting += behind
        return met

    def _circuit(self, output: _Net, shared: Collection[_Net]) -> tuple[str | int, ...]:
        """The gates from ``output`` back to ``shared``, with nets numbered by their first use."""
        nets, numbers = [output], {output: 0}
        description: list[str | int] = []
        for net in nets:  # The list grows as the walk goes on.
            function, reads = (f"net {net}", ()) if net in shared else self._drivers[net]
            description.append(function)
            for read in reads:
                if read not in numbers:
                    numbers[read] = len(nets)
                    nets.append(read)
                description.append(numbers[read])
        return tuple(description)
