"""Flipping flip-flops in the gates of a core's Verilog, and judging what comes out.

Each bit of an integer is one run, so thousands go through the gates together.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from graphlib import TopologicalSorter
from itertools import pairwise

from ..host.sim.netlist import Netlist, PayloadField
from ..model import Request, Result, Status
from .lib.circuit import EVERYWHERE, LOGIC, FlatCircuit, Net
from .lib.verilog import flip_flops

#: A cycle, counted from the one that takes the request, and the index of a flip-flop.
Flip = tuple[int, int]

RIGHT, VOID, WRONG_OK, OTHER = "right", "void", "wrong with OK", "other"

# A result is left on offer for this many cycles before the one that takes it.
_WAIT = 2
_RUNS_AT_ONCE = 1 << 14


class Campaign:
    """One core, whose flip-flops are flipped between two edges.

    Attributes:
        flip_flops: The index of each.
        neighbours: Each two of those that are next to each other in a register.
    """

    def __init__(self, ports: Netlist) -> None:
        self._ports, self._circuit = ports, FlatCircuit(ports.verilog, split=EVERYWHERE)
        gates, self._written = self._circuit.gates, self._circuit.flip_flops
        registers = {net: path for path in flip_flops(ports.verilog) for net in self._circuit[path]}
        self._state, paths = list(registers), list(registers.values())
        assert set(self._state) == self._written.keys()
        order = TopologicalSorter({net: reads for net, (_, reads) in gates.items()}).static_order()
        self._gates = [(net, LOGIC[gates[net][0]], gates[net][1]) for net in order if net in gates]
        self.flip_flops = range(len(paths))
        self.neighbours = [(i, j) for i, j in pairwise(self.flip_flops) if paths[i] == paths[j]]

    def cycles(self, latency: int) -> range:
        """Those from the request to the taking of the result, in a job with no flip."""
        return range(latency + _WAIT + 1)

    def run(
        self, request: Request, right: Result, runs: Sequence[Sequence[Flip]], *, jobs: int = 1
    ) -> Counter[str]:
        """How many of the ``runs`` end in each way. Each asks for ``jobs`` jobs, back to back.

        - ``WRONG_OK``: In some cycle it offers the status OK, but not the ``right`` result.
        - ``OTHER``: It does not, but it breaks a handshake, or gives another wrong result, or none.
        - ``VOID``: The first job ends with ``NOT_CONVERGED`` and zeros, and any others are right.
        - ``RIGHT``: All are.
        """
        endings: Counter[str] = Counter()
        # Runs cost nothing until they differ, so those that begin to together go together.
        ordered = sorted(map(sorted, runs))
        for start in range(0, len(ordered), _RUNS_AT_ONCE):
            endings += self._run(request, right, ordered[start:][:_RUNS_AT_ONCE], jobs)
        return endings

    def _run(
        self, request: Request, right: Result, runs: Sequence[Sequence[Flip]], jobs: int
    ) -> Counter[str]:
        flips: dict[int, dict[Net, int]] = defaultdict(lambda: defaultdict(int))
        for run, pairs in enumerate(runs):
            for cycle, index in pairs:
                flips[cycle][self._state[index]] ^= 1 << run
        fields = {
            f"request_{each.name}": getattr(request, each.name) for each in self._ports.request
        }
        held = dict(self._bits(fields))
        inputs = {"rst": -1, "request_valid": 0, "result_ready": 0}
        state = self._edge(self._settle(dict.fromkeys(self._state, 0), held, inputs))

        everyone, host = (1 << len(runs)) - 1, _Host(jobs)
        for cycle in range(jobs * (self._ports.max_cycles + _WAIT + 2)):
            state |= {net: state[net] ^ flipped for net, flipped in flips[cycle].items()}
            values = self._settle(state, held, host.inputs())
            ready, valid = (values[self._circuit[p][0]] for p in ("request_ready", "result_valid"))
            host.watch(ready, valid, *self._judge(values, right))
            if not ~host.ended[-1] & everyone:
                break
            state = self._edge(values)
        return +Counter({name: (mask & everyone).bit_count() for name, mask in host.endings()})

    def _bits(self, numbers: Mapping[str, int]) -> Iterator[tuple[Net, int]]:
        for path, number in numbers.items():
            yield from ((net, -(number >> at & 1)) for at, net in enumerate(self._circuit[path]))

    def _settle(
        self, state: Mapping[Net, int], fields: Mapping[Net, int], inputs: Mapping[str, int]
    ) -> dict[Net, int]:
        values = {"0": 0, "1": -1, **state, **fields}
        values |= {self._circuit[path][0]: runs for path, runs in inputs.items()}
        read = values.__getitem__
        for net, function, reads in self._gates:
            values[net] = function(*map(read, reads))
        return values

    def _edge(self, values: Mapping[Net, int]) -> dict[Net, int]:
        return {net: values[written] for net, written in self._written.items()}

    def _judge(self, values: Mapping[Net, int], right: Result) -> tuple[int, int, int]:
        """The runs whose ports show the ``right`` result, a void one, and the status OK."""

        def show(fields: Sequence[PayloadField], numbers: Mapping[str, int]) -> int:
            runs, wanted = -1, {f"result_{f.name}": numbers.get(f.name, 0) for f in fields}
            for net, bit in self._bits(wanted):
                runs &= ~(values[net] ^ bit)
            return runs

        fields = self._ports.result
        status = [field for field in fields if field.name == "status"]
        void = {"status": Status.NOT_CONVERGED}
        return show(fields, vars(right)), show(fields, void), show(status, {"status": Status.OK})


class _Host:
    """The other end of both streams, in each run. It offers its next request at once.

    Attributes:
        ended: For each number from 1, the runs that have had that many results.
    """

    def __init__(self, jobs: int) -> None:
        self._taken, self.ended, self._waited = [0] * jobs, [0] * jobs, [0] * _WAIT
        self._busy = self._void = self._wrong_ok = self._other = 0

    def inputs(self) -> dict[str, int]:
        return {"rst": 0, "request_valid": ~self._taken[-1], "result_ready": self._waited[-1]}

    def watch(self, ready: int, valid: int, is_right: int, is_void: int, is_ok: int) -> None:
        """Follows one cycle, given the runs in which each of these holds."""
        live = ~self.ended[-1]
        takes, gives = ready & ~self._taken[-1], valid & self._waited[-1] & live
        self._wrong_ok |= live & valid & is_ok & ~is_right
        may_be_void = is_void & ~self.ended[0]
        self._other |= live & valid & ~(self._busy & (is_right | may_be_void))
        self._other |= live & (~(ready ^ self._busy) | (self._waited[0] & ~valid))
        self._void |= gives & ~is_right
        self._busy = (self._busy | takes) & ~gives
        self._waited = [valid & ~gives & runs for runs in (-1, *self._waited[:-1])]
        self._taken, self.ended = _counted(self._taken, takes), _counted(self.ended, gives)

    def endings(self) -> list[tuple[str, int]]:
        """The runs that have ended in each way."""
        other = (self._other | ~self.ended[-1]) & ~self._wrong_ok
        sound = ~other & ~self._wrong_ok
        void, right = sound & self._void, sound & ~self._void
        return [(RIGHT, right), (VOID, void), (WRONG_OK, self._wrong_ok), (OTHER, other)]


def _counted(at_least: Sequence[int], runs: int) -> list[int]:
    """The runs that have reached each count from 1, once these ``runs`` have gone one further."""
    return [now | (below & runs) for now, below in zip(at_least, [-1, *at_least], strict=False)]
