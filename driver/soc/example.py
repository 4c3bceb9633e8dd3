"""The host's side of firmware/example.c: one inversion, in each way."""

from board import FIRMWARE
from calls import PRIME, Call, Way, check
from system import SimulatedSoc

_MAX_CYCLES = 5_000_000
_X = 3**160
_CALLS = (
    Call("xgcd_invert", Way.POLLING, _X, PRIME),
    Call("xgcd_invert", Way.INTERRUPT, _X, PRIME),
    Call("xgcd_invert", Way.FALLBACK, _X, PRIME),
    Call("invert_p25519", Way.POLLING, _X, PRIME),
    Call("invert_p25519", Way.FALLBACK, _X, PRIME),
    Call("invert_prepared", Way.POLLING, _X, PRIME),
    Call("invert_prepared", Way.INTERRUPT, _X, PRIME),
    Call("invert_be", Way.POLLING, _X, PRIME),
)


def run_example(system: SimulatedSoc) -> list[str]:
    """Runs and checks the example, and returns a table of its cycles."""
    outcomes = system.run(FIRMWARE / "example.c", _MAX_CYCLES)
    check(_CALLS, outcomes)
    lines = [f"{'One inversion modulo 2^255 - 19':<46}{'CPU cycles':>12}{'in the core':>13}"]
    for call, outcome in zip(_CALLS, outcomes, strict=True):
        name = "xgcd_" + call.function.removeprefix("xgcd_")
        core = outcome.core_cycles or "-"
        lines.append(f"  {name:<24}{call.way.title:<20}{outcome.cycles:>12,}{core:>13}")
    return lines
