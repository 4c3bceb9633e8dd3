"""A narrow core of each kind, and the ways to generate it."""

from functools import cache
from itertools import cycle, product

from xgcd.model import Design
from xgcd.rtl import BUSES, verilog
from xgcd.tb.lib.marks import slow

_PORTS = {"with_scale": True, "with_step_count": True, "with_raw_state": True}

KINDS = {
    "jump": Design(engine="jump", width=20, steps=2, carry_spacing=5, **_PORTS),
    "jump-chains": Design(
        engine="jump", width=21, steps=2, carry_spacing=7, carry_chains=True, inverse_only=True
    ),
    "pm": Design(engine="pm", width=20, even=8, odd=4),
    "sict": Design(engine="sict", width=20),
    "limb": Design(engine="limb", width=72, with_scale=True),
    "limb-shared": Design(engine="limb", width=20, multipliers=4),
    "limb-halved": Design(engine="limb", width=8, multipliers=8, with_scale=True),
    "limb-lanes": Design(engine="limb", width=72, multipliers=22),
    "vdf": Design(engine="vdf", width=64),
    "poly-flat": Design(engine="poly", ring="3:x^4-x-1"),
    "poly-paged": Design(engine="poly", ring="7:x^8+3x^5-1", lanes=3),
    "poly-chained": Design(engine="poly", ring="3:x^5-x-1", lanes=4, pass_steps=2),
}
RESETS = ("sync", "async-low")

# The usual run has each kind bare, and on one bus. It has every pair of a bus and a reset.
_USUAL = {(kind, "none", reset) for kind, reset in zip(KINDS, cycle(RESETS))} | {
    (kind, bus, RESETS[(index + index // len(BUSES) + 1) % 2])
    for index, (kind, bus) in enumerate(zip(KINDS, cycle(BUSES)))
}


def variants(slow_kinds=()):
    """Each kind with each bus and reset. Those outside the usual run are marked as slow."""
    return [
        case if case in _USUAL and case[0] not in slow_kinds else slow(*case)
        for case in product(KINDS, ["none", *BUSES], RESETS)
    ]


VARIANTS = variants()


def options(kind, bus, reset):
    """The arguments for ``verilog``. Two of the buses have the debug mode, if the engine does."""
    debug = bus in ("wishbone", "apb") and KINDS[kind].has_debug
    return {"bus": bus, "reset": reset, "debug": debug}


@cache
def core_text(kind, bus="none", reset="sync", top="xgcd"):
    return verilog(KINDS[kind], top, **options(kind, bus, reset))
