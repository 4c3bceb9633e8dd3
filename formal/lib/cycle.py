"""Following constants and single bits through the gates, from one cycle to the next."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import product

from .circuit import LOGIC, FlatCircuit, Net


class GateCycle:
    """What each net holds in a cycle with no wipe, if the nets in ``given`` hold those constants.

    A net holds "0", "1", or else a label. Two nets with the same label are equal, whatever the
    other inputs and registers hold. A gate that is neither constant nor a copy of one of its inputs
    gets a label of its own.
    """

    def __init__(
        self, circuit: FlatCircuit, given: Mapping[Net, Net], before: "GateCycle | None" = None
    ) -> None:
        self._circuit, self._before = circuit, before
        self._found: dict[Net, Net] = {"0": "0", "1": "1", **given}
        self._labelled: dict[Net, Net] = {}

    def __getitem__(self, path: str) -> list[Net]:
        return self.read(self._circuit[path])

    def read(self, nets: Iterable[Net]) -> list[Net]:
        """What these nets hold."""
        return [self._value(net) for net in nets]

    def written(self, *paths: str) -> list[Net]:
        """What these registers take at the cycle's end."""
        nets = (net for path in paths for net in self._circuit[path])
        return self.read(self._circuit.registers[net] for net in nets)

    def sources(self, nets: Iterable[Net]) -> set[Net]:
        """The inputs and flip-flops from which a path to these nets is open."""
        circuit, found, seen, waiting = self._circuit, set(), set(), list(nets)
        while waiting:
            if (label := self._value(waiting.pop())) not in seen:
                seen.add(label)
                if net := self._labelled.get(label):
                    _, reads = circuit.gates.get(net, ("", circuit.others.get(net, ())))
                    waiting += reads
                    found.update([] if reads else [net])
        return found

    def then(self, given: Mapping[Net, Net]) -> "GateCycle":
        """The next cycle."""
        return GateCycle(self._circuit, given, self)

    def _value(self, net: Net) -> Net:
        if net not in self._found:
            circuit, value = self._circuit, None
            if net in circuit.gates:
                value = self._gate(*circuit.gates[net])
            elif self._before and net in circuit.registers:
                (value,) = self._before.read([circuit.registers[net]])
            if value is None:
                self._labelled[value := (id(self), net)] = net
            self._found[net] = value
        return self._found[net]

    def _gate(self, kind: str, reads: Sequence[Net]) -> Net | None:
        """The constant or the input that a gate always gives, if there is one."""
        if kind == "mux" and (select := self._value(reads[2])) in ("0", "1"):
            return self._value(reads[select == "1"])
        inputs = ["0", "1", *map(self._value, reads)]
        place = _copied(kind, tuple(map(inputs.index, inputs[2:])))
        return None if place is None else inputs[place]


@cache
def _copied(kind: str, reads: tuple[int, ...]) -> int | None:
    """Which value a gate always gives, if any. 0 and 1 are the constants, and others are free."""
    free = list(set(reads) - {0, 1})
    cases = [
        {0: 0, 1: -1, **dict(zip(free, bits, strict=True))}
        for bits in product((0, -1), repeat=len(free))
    ]
    outputs = [LOGIC[kind](*(case[each] for each in reads)) for case in cases]
    return next((n for n in cases[0] if outputs == [case[n] for case in cases]), None)
