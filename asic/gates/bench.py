"""Jobs on a simulated netlist, each of which is checked against the model."""

import math
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

from ...host.errors import ToolError
from ...host.sim.session import Simulator, TimedResult
from ...model import Design, Status
from ...rtl import make_engine
from ...rtl.peripheral.buses import BUSES
from ..tiny_tapeout.top import RESET_CYCLES
from .buses import MASTERS, TilePins
from .registers import GateRegisters
from .simulator import AllowanceSpentError, GatesEndedError, GateSimulator
from .streams import GateStreams

#: Stands for the bus of a Tiny Tapeout project.
TILES = "tiles"
#: The most jobs whose activity is counted.
MOST_JOBS = 16

_CYCLES_AFTER_RESET = 8


class GateBench:
    """Resets ``gates``, which are ``design`` on ``bus``: ``"none"``, one of ``BUSES`` or ``TILES``.

    Each method raises ``ToolError`` if a result or a cycle count is not the model's. The request
    and both answers are then in ``log``.
    """

    def __init__(self, gates: GateSimulator, design: Design, bus: str, log: Path) -> None:
        self._gates, self._design, self._bus, self._log = gates, design, bus, log
        self._engine = make_engine(design)
        self._run: Callable[[Any], TimedResult[Any]]
        job, reset, level = design.job, "rst", 1
        if bus == "none":
            self._run = Simulator(job, design, "gates", GateStreams(gates, design)).run
        else:
            master = TilePins if bus == TILES else MASTERS[bus]
            self._run = GateRegisters(master(gates), job, design).run
            reset, level = (
                ("rst_n", 0) if bus == TILES else (BUSES[bus].RESET, BUSES[bus].RESET_LEVEL)
            )

        gates.inputs[reset] = level
        gates.run(RESET_CYCLES)
        gates.inputs[reset] = 1 - level
        gates.run(_CYCLES_AFTER_RESET)

    def check(self, jobs: int) -> None:
        """Run this many, with hard and bad ones among them."""
        design = self._design
        requests = design.job.stimulus(design, Random(1), jobs)
        if self._bus != "none":
            # A peripheral hands its engine other operands for these, which take another time.
            requests = (each for each in requests if design.job.operand_bits(each) <= design.width)
        for request in islice(requests, jobs):
            self.run(request)

    def exercise(self, cycles: int) -> int:
        """Run the ordinary jobs that fit in ``cycles`` with their transfers, up to ``MOST_JOBS``.

        Returns how many. That is 0 if the first was stopped after that many cycles of its own.
        """
        gates, start = self._gates, self._gates.cycles
        gates.allowance = cycles
        for jobs, request in enumerate(ordinary_jobs(self._design, Random(1)), start=1):
            try:
                self.run(request)
            except AllowanceSpentError:
                return 0
            gates.allowance = math.inf  # Only the first is ever cut short.
            if jobs == MOST_JOBS or (gates.cycles - start) * (jobs + 1) > cycles * jobs:
                break
        return jobs

    def run(self, request: Any) -> None:
        """Run one."""
        job, expected = self._design.job, self._design.model(request)
        cycles = self._engine.cycles_at(job.iterations(expected), job.operand_bits(request))
        try:
            run = self._run(request)
            if run.result == expected and run.cycles in cycles:
                return
            answer = str(run)
        except GatesEndedError as error:
            raise ToolError(error.message, self._log) from None
        except ToolError as error:
            answer = str(error)
        with self._log.open("a", encoding="utf-8") as lines:
            lines.write(f"{request}\nnetlist: {answer}\nmodel: {expected}, in {cycles}\n")
        raise ToolError("the netlist disagrees with the model", self._log)


def ordinary_jobs(design: Design, random: Random) -> Iterator[Any]:
    """The requests whose energy is measured: ordinary ones that succeed."""
    requests = design.job.ordinary_requests(design, random)
    return (request for request in requests if design.model(request).status == Status.OK)
