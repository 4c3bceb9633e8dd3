"""A job through a bare core's two streams."""

from collections.abc import Mapping, Sequence

from ...host.sim.backend import Backend, Progress, no_answer
from ...model import Design
from ...model.signed import to_signed
from ...rtl import make_engine, ports
from .simulator import GateSimulator


class GateStreams(Backend):
    """It counts activity in a job's ``cycles``: from the last request to the first result."""

    def __init__(self, gates: GateSimulator, design: Design) -> None:
        self._gates, self.max_cycles = gates, make_engine(design).max_cycles
        outline = ports(design)
        self._has_progress = any(port.name == "progress" for port in outline)
        request, self._result = (
            {
                name: port
                for port in outline
                if (name := port.name.removeprefix(stream)) not in (port.name, "valid", "ready")
            }
            for stream in ("request_", "result_")
        )
        self.request_widths = {name: port.width for name, port in request.items()}
        gates.inputs["result_ready"] = 1

    def exchange_many(
        self, requests: Sequence[Mapping[str, int]], results: int, progress: Progress | None = None
    ) -> tuple[list[dict[str, int]], int]:
        for request in requests:
            self._offer(request, valid=1)
            self._gates.wait_for("request_ready", self.max_cycles)
        # The operands go with the valid flag, so a core that reads them late gives a wrong answer.
        self._offer(dict.fromkeys(self.request_widths, 0), valid=0)
        cycles = self._work()
        transfers = [self._fields()]
        while len(transfers) < results:
            self._gates.wait_for("result_valid", self.max_cycles)
            transfers.append(self._fields())
        return transfers, cycles

    def _offer(self, fields: Mapping[str, int], *, valid: int) -> None:
        self._gates.inputs["request_valid"] = valid
        for name, width in self.request_widths.items():
            self._gates.inputs[f"request_{name}"] = fields[name] % (1 << width)

    def _work(self) -> int:
        """The cycles until a result. Each change of ``progress`` gives the core its bound again."""
        gates, cycles, seen = self._gates, 0, set()
        while True:
            cycles += gates.run(self.max_cycles, until="result_valid", counted=True)
            if gates["result_valid"]:
                return cycles
            if not self._has_progress or gates["progress"] in seen:
                raise no_answer(self.max_cycles)
            seen.add(gates["progress"])

    def _fields(self) -> dict[str, int]:
        gates = self._gates
        return {
            name: to_signed(gates[port.name], port.width) if port.signed else gates[port.name]
            for name, port in self._result.items()
        }
