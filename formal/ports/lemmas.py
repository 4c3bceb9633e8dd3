"""What an integer engine must supply so that the proofs at the ports can serve it."""

from abc import ABC, abstractmethod
from functools import cache
from importlib import import_module

from amaranth.hdl import Const, Value

from ...model import Design
from ...rtl import make_engine
from ..lib.harness import Copy


class Lemmas(ABC):
    """Facts about one engine's registers, which make the claims at its ports inductive.

    Each fact is proved along with the claims, so a wrong or missing one only fails a proof.

    Attributes:
        engine: The component that the Verilog of ``design`` comes from, to read its latencies.
    """

    def __init__(self, design: Design) -> None:
        self.design, self.engine = design, make_engine(design)

    @abstractmethod
    def settling(self) -> int:
        """The cycles that the longest pipeline needs to catch up with inputs that hold still."""

    @abstractmethod
    def one_copy(self, core: Copy, busy: Value) -> dict[str, Value]:
        """What holds after a reset. ``busy`` is that of ``JobMonitor``."""

    def on_time(self, core: Copy, age: Value) -> dict[str, Value]:
        """How the registers bound a job's ``age``. Only claims about latency pay for these."""
        return {}

    def holds_request(self, core: Copy, fields: dict[str, Value]) -> Value:
        """What a busy core remembers of the request with these fields, to know if it is bad."""
        return Const(1)

    def same_timing(self, left: Copy, right: Copy) -> dict[str, Value]:
        """What two copies share in constant time, whatever their operands."""
        return {}

    def same_job(self, left: Copy, right: Copy) -> dict[str, Value]:
        """What two copies share when they have taken the same request."""
        return {}

    def reach(self) -> int:
        """Enough cycles for a reset, and then a whole job, of a few bits if it can be so narrow."""
        return self.engine.cycles(self.design.worst_case(2))[-1] + 4

    def wide_logic(self) -> list[str]:
        """Any modules with no registers that are too large to compare gate by gate."""
        return []


@cache
def lemmas_for(design: Design) -> Lemmas:
    """The class ``LEMMAS`` of ``formal/<engine>/lemmas.py``, for ``design``."""
    found: Lemmas = import_module(f"..{design.engine}.lemmas", __package__).LEMMAS(design)
    return found
