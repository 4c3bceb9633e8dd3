"""Binary decision diagrams. Those of an adder stay small, however its carries are found."""

from collections.abc import Iterable

from ..lib.sby import UnprovedError
from .circuit import LOGIC, FlatCircuit, Net


class Diagrams:
    """The function that each net is of some ``inputs``, as a number. Equal functions share one.

    The numbers 0 and 1 are the constants. A diagram tests the last of the inputs first.
    """

    def __init__(self, circuit: FlatCircuit, inputs: Iterable[Net]) -> None:
        self._circuit = circuit
        # Each node is the input that it tests, and the nodes for a 0 and for a 1 there.
        self._nodes = [(-1, 0, 0), (-1, 1, 1)]
        self._numbers: dict[tuple[int, int, int], int] = {}
        self._applied: dict[tuple[str, tuple[int, ...]], int] = {}
        self._found: dict[Net, int] = {net: self._node(at, 0, 1) for at, net in enumerate(inputs)}
        self._found |= {"0": 0, "1": 1}

    def __getitem__(self, net: Net) -> int:
        if net not in self._found:
            if net not in self._circuit.gates:
                raise UnprovedError("found logic that reads more than it should")
            kind, reads = self._circuit.gates[net]
            self._found[net] = self._apply(kind, tuple(self[read] for read in reads))
        return self._found[net]

    def _apply(self, kind: str, reads: tuple[int, ...]) -> int:
        if max(reads) < 2:
            return LOGIC[kind](*reads) & 1
        if (kind, reads) not in self._applied:
            nodes = [self._nodes[read] for read in reads]
            top = max(tested for tested, _, _ in nodes)
            halves = (
                node[1:] if node[0] == top else (read, read)
                for read, node in zip(reads, nodes, strict=True)
            )
            low, high = (self._apply(kind, half) for half in zip(*halves, strict=True))
            self._applied[kind, reads] = self._node(top, low, high)
        return self._applied[kind, reads]

    def _node(self, tested: int, low: int, high: int) -> int:
        if low == high:
            return low
        if (node := (tested, low, high)) not in self._numbers:
            self._numbers[node] = len(self._nodes)
            self._nodes.append(node)
        return self._numbers[node]
