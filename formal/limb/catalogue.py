"""Which proofs the limb engine has, and for which designs."""

from functools import partial

from ...model import Design
from ..lib.families import distinct_presets, each
from ..peripheral.buses import PARALLEL, transfers
from ..peripheral.spi import frames
from ..peripheral.wipe import erased, wipe
from .twins import cleared_ram

#: One row of multipliers in four turns, two in two, four at once, and two lanes.
SMALL = {
    "limb-4": Design(engine="limb", width=20, multipliers=4, with_scale=True),
    "limb-8": Design(engine="limb", width=32, multipliers=8),
    "limb-12": Design(engine="limb", width=20, with_scale=True),
    "limb-22": Design(engine="limb", width=40, multipliers=22, with_scale=True),
}
# These have RAMs whose depth is no power of two, and passes that follow each other with no gap.
_WIDE = {
    **{f"limb1100-{n}": Design(engine="limb", width=1100, multipliers=n) for n in (4, 8, 42)},
    "limb2100-82": Design(engine="limb", width=2100, multipliers=82),
}
_UNEVEN = {"limb-uneven": Design(engine="limb", width=72, with_scale=True)}
_NARROW = SMALL | {"limb-one": Design(engine="limb", width=9)}

DESIGNS = distinct_presets("limb") | _WIDE | _NARROW

HARNESSES = {
    **each(cleared_ram, _NARROW | _UNEVEN),
    **each(wipe, {"limb": SMALL["limb-12"]}, bus="apb"),
    **each(erased, _UNEVEN),
    **{f"bus-{bus}-limb": partial(transfers, SMALL["limb-12"], bus) for bus in PARALLEL},
    "bus-spi-limb": partial(frames, SMALL["limb-12"]),
}
