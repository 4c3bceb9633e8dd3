"""Judging many requests through the compiled harness, which is far quicker than cocotb."""

from collections.abc import Iterable

from ...host.simulator import open_simulator
from ...model import Design, Request
from .oracle import Oracle


def check_all(design: Design, requests: Iterable[Request]) -> list[int]:
    """Runs each request past the :class:`Oracle`, and returns the cycles that each took."""
    oracle, cycles = Oracle(design), []
    with open_simulator(design, backend="verilator") as core:
        for request in requests:
            run = core.run(request)
            oracle.check(request, run.result, run.cycles)
            cycles.append(run.cycles)
    return cycles
