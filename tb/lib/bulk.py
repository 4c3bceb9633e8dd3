"""Judging many requests through the compiled harness, which is far quicker than cocotb."""

from collections.abc import Iterable
from itertools import product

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


def check_every_request(design: Design) -> None:
    """All operands at full width, and then in each job that is at least two bits narrower.

    Those jobs run in fixed time, and their operands are up to one bit too wide.
    """
    if modulus := design.built_in_modulus:
        jobs = product(range(2**design.width), {False, design.has_mode})
        check_all(design, (Request(a, modulus, mode) for a, mode in jobs))
        return
    requests = (
        Request(a, b, design.has_mode and bits > 0, operand_bits=bits, montgomery=form)
        for bits in range(design.width - 1)
        for a, b in product(range(2 ** (bits + 1 if bits else design.width)), repeat=2)
        for form in {False, design.has_montgomery}
    )
    check_all(design, requests)
