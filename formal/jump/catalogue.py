"""Which proofs the jump engine has, and for which designs."""

from dataclasses import replace
from functools import partial
from itertools import product

from ...host.sim.netlist import netlist
from ...model import MIN_WIDTH, PRESETS, Design
from ..lib.families import distinct_presets, each
from ..peripheral.wipe import wipe
from ..ports import results, secrecy, twins
from . import chooser, count, reducer
from .circuit import FlatCircuit
from .multiples import prove_multiples
from .registers import prove_registers
from .rows import prove_rows

WIDE = {name: d for name, d in distinct_presets("jump").items() if not d.modulus}

#: Those that are narrow enough to repeat the slower proofs on.
TYPICAL = {name: d for name, d in WIDE.items() if d.width < 1024}

# The curves' presets differ only in width, and this one is also `p25519`.
_CURVE = {"inverse255": PRESETS["inverse255"]}

_narrow = partial(Design, engine="jump", width=MIN_WIDTH)

#: Both kinds of core at the least width, with few enough steps to leave room for borrows.
SMALL = {
    "jump-inverse-narrow": _narrow(steps=3, carry_spacing=2, constant_time=True, inverse_only=True),
    "jump-full-narrow": _narrow(steps=2, carry_spacing=3),
}

_OPTIONS = _narrow(
    steps=1, carry_spacing=1, with_scale=True, with_step_count=True, with_raw_state=True
)

#: The small cores, and one with every optional port.
NARROW = {**SMALL, "jump-options-narrow": _OPTIONS}

#: On carry chains, full cores with 1 to 4 steps. Their digits are as short as they may be, and
#: there are enough of them to have a cut in every adder.
CHAINED = {
    f"jump-chains-{k}": _narrow(
        width=6 * k + 9, steps=k, carry_spacing=2 * k + 3, carry_chains=True
    )
    for k in range(1, 5)
}

# A wipe has to reach every kind of unit that the engine can have.
_WIPED = replace(_OPTIONS, steps=2, carry_spacing=3)


def loop(design: Design) -> str:
    """Given the model's jump, the loop's registers take the model's next state."""
    circuit = FlatCircuit(netlist(design).verilog)
    for prove in (prove_registers, prove_multiples, prove_rows):
        prove(circuit, design)
    return "the registers, the multiples and every row are the model's"


HARNESSES = {
    **each(twins.no_memory, NARROW),
    **each(twins.constant_time, WIDE, whole_job=False),
    **each(twins.constant_time, {"jump-options-narrow": _OPTIONS}),
    **each(chooser.chooser, {**TYPICAL, **NARROW}),
    **each(count.count, {**TYPICAL, **NARROW}),
    **each(results.handshake, {**_CURVE, **NARROW}),
    **each(results.flags, {**_CURVE, **NARROW}),
    **{
        f"reducer-{kind}-{pace}": partial(
            reducer.reducer, MIN_WIDTH, inverse_only=kind == "inverse", slowly=pace == "slow"
        )
        for kind, pace in product(("full", "inverse"), ("quick", "slow"))
    },
    **each(secrecy.residue, NARROW),
    **each(secrecy.unaccepted, NARROW),
    **each(wipe, _CURVE, bus="wishbone"),
    **each(wipe, {"jump-debug": _WIPED}, bus="axi4-lite", debug=True),
}
CALCULATIONS = {
    **each(results.all_requests, SMALL),
    **each(loop, {**WIDE, **NARROW, **CHAINED}),
}
