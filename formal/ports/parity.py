"""The self-check's alarm is low while no flip-flop is flipped, and high when one is."""

from functools import cache

from ...host.sim.netlist import netlist
from ...model import Design
from ...rtl.lib.parity import GATHERER, PARITY_BITS
from ..lib.circuit import EVERYWHERE, FlatCircuit, Net
from ..lib.cycle import GateCycle
from ..lib.diagrams import Bit, Diagrams
from ..lib.errors import NotProvedError
from ..lib.symbolic import SymbolicCycle
from ..lib.verilog import flip_flops


def parity(design: Design) -> str:
    """The alarm is an OR of checks, each of which reads a few flip-flops and nothing else.

    - After any edge, from any state and with any inputs, every check is low.
    - Each flip-flop has a check that, whenever it is low, goes high if that flip-flop flips.
    """
    verilog = netlist(design).verilog
    circuit = FlatCircuit(verilog, split=EVERYWHERE)
    checks, edge = _checks(circuit, *circuit[f"engine.{GATHERER}.alarm"]), _Edge(circuit)
    guarded: set[Net] = set()
    for check in checks:
        members = GateCycle(circuit, {}).sources([check])
        if not members <= circuit.flip_flops.keys():
            raise NotProvedError("found a check that reads more than flip-flops")
        diagrams = Diagrams()
        for reset in (0, 1):
            after = SymbolicCycle(circuit, diagrams, edge.writes(diagrams, members, reset))
            if after.read([check]) != [0]:
                raise NotProvedError("found an alarm with no flip-flop flipped")
        guarded |= _noticed(circuit, check, members)

    if missed := circuit.flip_flops.keys() - guarded:
        paths = (path for path in flip_flops(verilog) if missed.intersection(circuit[path]))
        raise NotProvedError(f"found that a flip in {next(paths, 'a register')} raises no alarm")
    return f"{len(checks)} checks notice a flip in any of {len(guarded)} flip-flops"


def _checks(circuit: FlatCircuit, net: Net) -> list[Net]:
    """The nets of which ``net`` is the OR."""
    kind, reads = circuit.gates.get(net, ("", ()))
    return [each for read in reads for each in _checks(circuit, read)] if kind == "or" else [net]


def _noticed(circuit: FlatCircuit, check: Net, members: set[Net]) -> set[Net]:
    """The flip-flops whose flip is sure to raise a check that was low. It must be able to be."""
    diagrams = Diagrams()
    held = dict(zip(members, diagrams.variables(range(len(members))), strict=True))
    (before,) = SymbolicCycle(circuit, diagrams, held).read([check])

    def is_noticed(net: Net) -> bool:
        flipped = SymbolicCycle(circuit, diagrams, held | {net: diagrams.negated(held[net])})
        return before != 1 and diagrams.any([before, *flipped.read([check])]) == 1

    return set(filter(is_noticed, members))


class _Edge:
    """What some flip-flops take at one edge, as far as a check needs to know."""

    def __init__(self, circuit: FlatCircuit) -> None:
        self._circuit, (self._reset,) = circuit, circuit["rst"]
        paths = circuit.paths(rf".*\.{PARITY_BITS}")
        self._parity_bits = {net for path in paths for net in circuit[path]}
        self._shapes: dict[object, int] = {}
        self._shape = cache(self._find_shape)

    def writes(self, diagrams: Diagrams, members: set[Net], reset: int) -> dict[Net, Bit]:
        """Each takes a variable of its own, but for three kinds.

        A constant stays one, flip-flops behind the very same gates share one, and a parity bit
        takes whatever its gates make of the others'.
        """
        variables: dict[int, Bit] = {self._shape("0"): 0, self._shape("1"): 1}
        taken, given = {}, {self._reset: reset}
        for member in members - self._parity_bits:
            written = self._circuit.flip_flops[member]
            net = (self._circuit.chosen_by(self._reset, written) or (written, written))[reset]
            if (shape := self._shape(net)) not in variables:
                (variables[shape],) = diagrams.variables([len(variables)])
            taken[member] = given[net] = variables[shape]
        cycle = SymbolicCycle(self._circuit, diagrams, given)
        for member in members & self._parity_bits:
            (taken[member],) = cycle.read([self._circuit.flip_flops[member]])
        return taken

    def _find_shape(self, net: Net) -> int:
        """One number for all the nets that the same kinds of gates make of the same inputs."""
        kind, reads = self._circuit.gates.get(net, ("", ()))
        key = (kind, *map(self._shape, reads)) if kind else net
        return self._shapes.setdefault(key, len(self._shapes))
