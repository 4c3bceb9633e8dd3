"""Looking at, and tampering with, every flip-flop in a peripheral's Verilog."""

from collections.abc import Iterable
from random import Random
from typing import Any

from ..lib.verilog import Location

#: What each register holds.
Snapshot = dict[Location, str]

_BLOCK = ("bus", "peripheral")
#: High in the cycle that ends with a wipe.
WIPING = Location(_BLOCK, "wiping")
#: The same, for the wipe that spares a kept modulus.
FORGETTING = Location(_BLOCK, "forgetting")
CLEARING = Location(_BLOCK, "clearing")
CYCLES = Location((*_BLOCK, "control"), "cycles")
_ANSWER = [Location((*_BLOCK, "registers"), f"bus_{name}") for name in ("error", "read_data")]


class FlipFlops:
    """The registers at ``locations``, which the simulator was built to show."""

    def __init__(self, dut: Any, locations: Iterable[Location]) -> None:
        self.handles = {location: location.within(dut) for location in locations}

    def read(self) -> Snapshot:
        """What each holds."""
        return {location: str(handle.value) for location, handle in self.handles.items()}

    def behind_the_adapter(self) -> list[Location]:
        """All but those that carry out and answer the transfer that asks for a wipe."""
        inside = (at for at in self.handles if at.path[: len(_BLOCK)] == _BLOCK)
        return [at for at in inside if at not in (WIPING, *_ANSWER)]

    def scramble(self, random: Random, locations: Iterable[Location]) -> None:
        """Writes random bits, or else all ones, which a wide word would never be by luck."""
        for handle in (self.handles[location] for location in locations):
            bits = len(handle)
            handle.value = random.choice((random.getrandbits(bits), 2**bits - 1))


def differences(first: Snapshot, second: Snapshot) -> list[str]:
    """The names of the registers that two readings disagree on."""
    return [".".join((*at.path, at.name)) for at in first if first[at] != second[at]]
