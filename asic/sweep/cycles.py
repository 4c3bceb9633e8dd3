"""How many cycles a design takes, from its simulated RTL."""

import math
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ...host import Core, CoreError
from ...model import Design


@dataclass(frozen=True, kw_only=True)
class Workload:
    """The jobs that each design runs. All designs of one width get the same operands, but
    for a modulus that is built in.

    Attributes:
        samples: How many jobs.
        seed: What the operands are drawn from.
        constant_time: What to ask of a core that chooses per request.
    """

    samples: int = 1000
    seed: int = 1
    constant_time: bool = False

    def mode(self, design: Design) -> str:
        """The kind of time in which ``design`` runs these jobs."""
        chosen = design.has_mode and self.constant_time
        return "constant" if design.constant_time or chosen else "variable"

    def operands(self, design: Design) -> Iterator[tuple[int, int]]:
        """Uniformly random pairs. The second of each is odd, or else the built-in modulus."""
        rng = random.Random(self.seed)
        for _ in range(self.samples):
            a, b = rng.getrandbits(design.width), rng.getrandbits(design.width) | 1
            yield a, design.built_in_modulus or b


def count_cycles(
    design: Design,
    workload: Workload,
    *,
    simulator: str = "auto",
    notify: Callable[[str], None] = lambda step: None,
) -> dict[str, float]:
    """Run ``workload``, for a point's fields. ``Core`` checks each result by its own arithmetic.

    Raises:
        CoreError: A result is wrong or flagged, or a constant time is not constant.
        ToolError: The simulator failed.
    """
    constant = workload.mode(design) == "constant"
    cycles, iterations = [], []
    stride = math.ceil(workload.samples / 10)
    notify("building a simulator")
    with Core(design, simulator=simulator, notify=lambda message: None) as core:
        job = core.invert if design.inverse_only else core.gcd
        for done, (a, b) in enumerate(workload.operands(design)):
            if done % stride == 0:
                notify(f"simulating, {done:,} of {workload.samples:,} jobs")
            answer = job(a, b, constant_time=constant)
            cycles.append(answer.cycles)
            iterations.append(answer.iterations)
    least, most = min(cycles), max(cycles)
    if constant and least != most:
        raise CoreError(f"jobs in constant time took from {least} to {most} cycles")
    return {
        "cycles": sum(cycles) / len(cycles),
        "cycles_min": least,
        "cycles_max": most,
        "iterations": sum(iterations) / len(iterations),
    }
