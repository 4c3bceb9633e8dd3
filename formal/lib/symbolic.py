"""Running a circuit's gates on decision diagrams, and so on every input at once."""

from collections.abc import Iterable, Mapping, Sequence

from .circuit import FlatCircuit, Net
from .diagrams import Bit, Diagrams, Word
from .errors import NotProvedError


class SymbolicCycle:
    """The function that each net is, in a cycle with no wipe, if the ``given`` nets are those.

    A register holds what it took in the cycle ``before``. To read any other net that no gate drives
    fails the proof, so nothing is assumed of it.
    """

    def __init__(
        self,
        circuit: FlatCircuit,
        diagrams: Diagrams,
        given: Mapping[Net, Bit],
        before: "SymbolicCycle | None" = None,
    ) -> None:
        self._circuit, self._diagrams, self._before = circuit, diagrams, before
        self._found: dict[Net, Bit] = {**given, "0": 0, "1": 1}

    def __getitem__(self, path: str) -> list[Bit]:
        return self.read(self._circuit[path])

    def read(self, nets: Iterable[Net]) -> list[Bit]:
        """What these nets hold."""
        return [self._value(net) for net in nets]

    def then(self, given: Mapping[Net, Bit]) -> "SymbolicCycle":
        """The next cycle."""
        return SymbolicCycle(self._circuit, self._diagrams, given, self)

    def _value(self, net: Net) -> Bit:
        if net not in self._found:
            circuit = self._circuit
            if net in circuit.gates:
                kind, reads = circuit.gates[net]
                if kind == "mux" and (select := self._value(reads[2])) < 2:
                    self._found[net] = self._value(reads[select])
                else:
                    self._found[net] = self._diagrams.gate(kind, self.read(reads))
            elif self._before and net in circuit.registers:
                (self._found[net],) = self._before.read([circuit.registers[net]])
            else:
                raise NotProvedError("found logic that reads more than it should")
        return self._found[net]


def last_cycle(
    circuit: FlatCircuit, diagrams: Diagrams, given: Sequence[Mapping[Net, Bit]]
) -> SymbolicCycle:
    """The last of some cycles in a row, each with its own ``given``."""
    cycle = SymbolicCycle(circuit, diagrams, given[0])
    for each in given[1:]:
        cycle = cycle.then(each)
    return cycle


def holding(circuit: FlatCircuit, words: Mapping[str, Word]) -> dict[Net, Bit]:
    """The ``given`` of a cycle in which the signal at each path holds that word."""
    return {
        net: bit
        for path, word in words.items()
        for net, bit in zip(circuit[path], word, strict=True)
    }
