"""What a bench is told about the core that it runs on."""

import json
import os
from dataclasses import asdict, dataclass
from typing import Self

from ...model import Design
from .verilog import Location

_VARIABLE = "XGCD_BENCH"


@dataclass(frozen=True)
class BenchSettings:
    """The simulated design, and how hard to test it.

    Attributes:
        design: What the Verilog was generated from.
        jobs: The most requests to draw from each family of operands.
        registers: The signals that get random values at power-up.
        memories: The RAMs, whose words do too.
        bus: The bus that it is on, if it is a peripheral.
        debug: Whether that has the debug mode.
    """

    design: Design
    jobs: int
    registers: tuple[Location, ...]
    memories: tuple[Location, ...]
    bus: str = "none"
    debug: bool = False

    def to_environment(self) -> dict[str, str]:
        """The variables that carry these settings into a simulator."""
        return {_VARIABLE: json.dumps(asdict(self))}

    @classmethod
    def from_environment(cls) -> Self:
        """The settings of the running simulator."""
        given = json.loads(os.environ[_VARIABLE])
        for kind in ("registers", "memories"):
            given[kind] = tuple(Location(tuple(path), name) for path, name in given[kind])
        return cls(**given | {"design": Design(**given["design"])})
