"""Which proofs the peripheral has, and for which designs."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ...model import MIN_WIDTH, PRESETS, Design
from ..lib.harness import Harness
from .buses import transfers
from .job import job
from .wipe import wipe

# Between them these have every register and every choice of timing. A window of three words leaves
# a gap in the map, and at 32 bits only the signed results need a second word.
_JUMP = Design(
    engine="jump", width=32, steps=1, with_scale=True, with_step_count=True, with_raw_state=True
)
_PM = Design(width=MIN_WIDTH, even=2, odd=2)
_SICT = Design(engine="sict", width=72, inverse_only=True)

# A wipe has to reach every kind of unit that an engine can have.
_WIPED = {
    "jump": (replace(_JUMP, width=MIN_WIDTH, steps=2, carry_spacing=3), "axi4-lite"),
    "pm": (Design(width=MIN_WIDTH, even=8, odd=4), "wishbone"),
    "sict": (Design(engine="sict", width=MIN_WIDTH), "apb"),
}


def harnesses() -> dict[str, Callable[[], Harness]]:
    """The SymbiYosys proofs by name, roughly the slowest first."""
    return {
        "wipe-inverse255": partial(wipe, PRESETS["inverse255"], "wishbone"),
        "job-jump-debug": partial(job, _JUMP, debug=True),
        "job-pm": partial(job, _PM),
        "job-sict": partial(job, _SICT),
        "bus-axi4-lite": partial(transfers, _SICT, "axi4-lite"),
        "bus-apb": partial(transfers, _JUMP, "apb", debug=True),
        "bus-wishbone": partial(transfers, _SICT, "wishbone", debug=True),
        **{
            f"wipe-{engine}{'-debug' * debug}": partial(wipe, design, bus, debug=debug)
            for engine, (design, bus) in _WIPED.items()
            for debug in (False, True)
            if debug or engine != "jump"  # inverse255 stands for that one.
        },
    }
