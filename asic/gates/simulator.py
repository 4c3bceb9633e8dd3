"""A netlist in ``simulator.cpp``, which is driven through its pins, a cycle at a time."""

import math
import subprocess
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from ...host.errors import ToolError
from ...host.tools.harness_build import compile_harness
from ...host.tools.processes import describe_exit, scratch_folder
from .netlist import GateNetlist
from .sdf import SdfDelays

_ALWAYS_LOW = 0


@dataclass(frozen=True, kw_only=True)
class GateClock:
    """The clock's ``port`` and period, and how long after its edge the other inputs change."""

    port: str
    period_ps: int
    input_ps: int


@dataclass(frozen=True, kw_only=True)
class NetActivity:
    """What each net did in the counted cycles, by its number."""

    duration_ps: int
    toggles: list[int]
    high_ps: list[int]


class AllowanceSpentError(Exception):
    """The simulator has counted as many cycles as it may."""


class GatesEndedError(ToolError):
    """The simulator's process has ended, so the netlist has given no answer."""


class GateSimulator:
    """A running netlist. A cycle goes from a rising edge to just before the next.

    Attributes:
        inputs: What each input changes to in the next cycle. The clock is not among them.
        cycles: All that have been run.
        counted: Those of them whose activity was counted.
        allowance: The most to count.
    """

    def __init__(
        self, netlist: GateNetlist, clocking: GateClock, process: subprocess.Popen[str]
    ) -> None:
        self._netlist, self._clocking, self._process = netlist, clocking, process
        self.inputs = dict.fromkeys(_data_inputs(netlist, clocking), 0)
        self.cycles = self.counted = 0
        self.allowance = math.inf
        self._outputs: dict[str, str] = {}

    def __getitem__(self, output: str) -> int:
        """An output's unsigned value at the end of the last cycle."""
        return int(self._outputs[output][::-1], 2)

    def run(self, cycles: int = 1, *, until: str | None = None, counted: bool = False) -> int:
        """Run ``cycles``, or up to the first that leaves bit 0 of the output ``until`` high.

        Returns how many that was.

        Raises:
            AllowanceSpentError: They were to be ``counted``, and that cut them short.
        """
        ports = self._netlist.inputs
        bits = "".join(f"{n:0{len(ports[name])}b}"[::-1] for name, n in self.inputs.items())
        awaited = self._netlist.outputs[until][0] if until else _ALWAYS_LOW
        limit = int(min(cycles, self.allowance - self.counted)) if counted else cycles
        if not limit:
            raise AllowanceSpentError
        number, levels = self._ask(f"run {limit} {awaited} {counted:d} {bits}")
        done, start = int(number), 0
        for name, nets in self._netlist.outputs.items():
            self._outputs[name] = levels[start : (start := start + len(nets))]
        self.cycles += done
        self.counted += done * counted
        if done < cycles and not (until and self[until] & 1):
            raise AllowanceSpentError
        return done

    def wait_for(self, output: str, limit: int, *, counted: bool = False) -> int:
        """As :meth:`run`, but raises ``ToolError`` if ``output`` is still low after ``limit``."""
        cycles = self.run(limit, until=output, counted=counted)
        if not self[output] & 1:
            raise ToolError(f"{output} did not rise within {limit} cycles")
        return cycles

    def activity(self) -> NetActivity:
        """That of all the counted cycles so far."""
        numbers = [int(word) for word in self._ask("report")]
        duration_ps = self.counted * self._clocking.period_ps
        return NetActivity(duration_ps=duration_ps, toggles=numbers[::2], high_ps=numbers[1::2])

    def _ask(self, command: str) -> list[str]:
        process = self._process
        assert process.stdin and process.stdout
        with suppress(BrokenPipeError):
            print(command, file=process.stdin, flush=True)
        if not (reply := process.stdout.readline()).endswith("\n"):
            raise GatesEndedError(f"the gate simulator {describe_exit(process.wait())}")
        return str(reply).split()


def build_simulator() -> Path:
    """The program, which serves every netlist. Raises ``ToolError`` if a tool is missing."""
    source = Path(__file__).with_name("simulator.cpp").read_text(encoding="utf-8")
    # Verilator gets nothing to translate, but it knows which C++ compiler works here.
    sources = {"core.v": "module xgcd; endmodule\n", "simulator.cpp": source}
    return compile_harness(sources, title="gates", compiler_flags=["-O2"])


@contextmanager
def open_gates(
    netlist: GateNetlist, delays: SdfDelays, clocking: GateClock, log: Path
) -> Iterator[GateSimulator]:
    """Simulate ``netlist`` for the length of a ``with`` block, from random flip-flops."""
    description = "\n".join(_describe(netlist, delays, clocking))
    with scratch_folder({"circuit": description}) as scratch, log.open("ab") as errors:
        command, pipe = [build_simulator(), scratch / "circuit"], subprocess.PIPE
        process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=errors, text=True)
        try:
            yield GateSimulator(netlist, clocking, process)
        finally:
            process.kill()
            process.communicate()


def _data_inputs(netlist: GateNetlist, clocking: GateClock) -> dict[str, list[int]]:
    return {name: nets for name, nets in netlist.inputs.items() if name != clocking.port}


def _describe(netlist: GateNetlist, delays: SdfDelays, clocking: GateClock) -> Iterator[str]:
    """The lines of the file that ``simulator.cpp`` reads.

    The clock reaches every flip-flop at once. Before it has a tree, its delays would break hold.
    """

    def listed(ports: Mapping[str, list[int]]) -> str:
        nets = [net for each in ports.values() for net in each]
        return " ".join(map(str, [len(nets), *nets]))

    (clock,) = netlist.inputs[clocking.port]
    tree = _clock_tree(netlist, clock)
    yield f"{netlist.nets} {clocking.period_ps} {clocking.input_ps} {clock}"
    yield listed(_data_inputs(netlist, clocking))
    yield listed(netlist.outputs)
    yield str(sum(1 for _ in netlist.gates()))
    for cell, output in netlist.gates():
        gate, is_flip_flop = cell.pins[output.pin], output.table is None
        yield f"{gate} {is_flip_flop:d} {output.table or 0} {len(output.inputs)}"
        for pin in output.inputs:
            net, times = cell.pins[pin], [0, 0]
            if gate not in tree and (not is_flip_flop or pin == output.inputs[0]):
                wire = 0 if net in tree else delays.along_wire(cell.name, pin)
                arc = delays.through_cell(cell.name, pin, output.pin)
                times = [max(round(wire + time), 1) for time in arc]
            yield f"{net} {times[0]} {times[1]}"


def _clock_tree(netlist: GateNetlist, clock: int) -> set[int]:
    """The nets that ``clock`` reaches through buffers and inverters."""
    branches = defaultdict(list)
    for cell, output in netlist.gates():
        if len(output.inputs) == 1:
            branches[cell.pins[output.inputs[0]]].append(cell.pins[output.pin])
    tree = [clock]
    for net in tree:
        tree += branches.pop(net, [])
    return set(tree)
