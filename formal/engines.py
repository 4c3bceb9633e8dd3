"""What an engine must supply so that the proofs at the ports can serve it."""

from collections.abc import Mapping
from typing import Protocol

from amaranth.hdl import Value

from ..model import Design
from .jump import lemmas as jump
from .lib.harness import Copy
from .pm import lemmas as pm
from .sict import lemmas as sict


class Lemmas(Protocol):
    """A module of facts about one engine's registers, which make the claims inductive.

    Each fact is proved along with the claims, so a wrong one can only make a proof fail.
    """

    def reach(self, design: Design) -> int:
        """Enough cycles for a reset, and then a whole job on operands of a few bits."""

    def settling(self, design: Design) -> int:
        """The cycles that the longest pipeline needs to catch up with inputs that hold still."""

    def one_copy(self, design: Design, core: Copy, busy: Value) -> dict[str, Value]:
        """What holds after a reset. ``busy`` is that of ``JobMonitor``."""

    def on_time(self, design: Design, core: Copy, age: Value) -> dict[str, Value]:
        """How the registers bound a job's ``age``. Only claims about latency pay for these."""

    def result_settles(self, design: Design, core: Copy) -> Value:
        """What else shows that an offered result holds still."""

    def holds_request(self, design: Design, core: Copy, fields: dict[str, Value]) -> Value:
        """What a busy core remembers of the request with these fields, to know if it is bad."""

    def same_timing(self, design: Design, left: Copy, right: Copy) -> dict[str, Value]:
        """What two copies share in constant time, whatever their operands."""

    def same_job(self, design: Design, left: Copy, right: Copy) -> dict[str, Value]:
        """What two copies share when they have taken the same request."""

    def wide_logic(self, design: Design) -> list[str]:
        """The modules with no registers that are too large to compare gate by gate."""


_LEMMAS: Mapping[str, Lemmas] = {
    "pm": pm,
    "jump": jump,
    "sict": sict,
}


def lemmas_for(design: Design) -> Lemmas:
    """The lemmas of the engine that builds ``design``."""
    return _LEMMAS[design.engine]
