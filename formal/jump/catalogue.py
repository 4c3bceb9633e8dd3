"""Which proofs the jump engine has, and for which designs."""

from dataclasses import replace
from functools import partial
from typing import Any

from ...host.sim.netlist import netlist
from ...model import MIN_WIDTH, PRESETS, Design
from ...model.jump import MAX_DOWNWARD_STEPS
from ..lib.circuit import FlatCircuit
from ..lib.families import distinct_presets, each
from ..peripheral.wipe import wipe
from ..ports import results, secrecy, twins
from . import chooser, count, reducer, verdict
from .copies import merge_copies, prove_low_bits
from .digits import simplify_digits
from .multiples import prove_multiples
from .registers import prove_hold, prove_registers
from .retiming import retime_lowest
from .rows import prove_rows

WIDE = distinct_presets("jump")

#: Those that are narrow enough to repeat the slower proofs on.
TYPICAL = {name: d for name, d in WIDE.items() if d.width < 1024}

# The curves' presets differ only in width, and this one is also `p25519`.
_CURVE = {"inverse255": PRESETS["inverse255"]}

# With a built-in modulus every job has the full width, which here is too long for a cover.
_FIXED = {name: d for name, d in TYPICAL.items() if d.modulus}

_narrow = partial(Design, engine="jump", width=MIN_WIDTH)

#: Each kind of core at the least width. One built-in modulus is sparse, and one is dense.
SMALL = {
    "jump-inverse-narrow": _narrow(steps=3, carry_spacing=2, constant_time=True, inverse_only=True),
    "jump-full-narrow": _narrow(steps=2, carry_spacing=3),
    "jump-sparse-narrow": _narrow(steps=3, carry_spacing=2, constant_time=True, modulus=129),
    "jump-dense-narrow": _narrow(steps=4, carry_spacing=3, modulus=219),
}

_OPTIONS = _narrow(
    steps=1, carry_spacing=1, with_scale=True, with_step_count=True, with_raw_state=True
)

_SCALED = _narrow(steps=2, carry_spacing=2, modulus=181, with_scale=True)

# From 5 steps on, the reducer takes the fewest cycles.
_QUICKEST = _narrow(
    steps=5, constant_time=True, inverse_only=True, with_scale=True, with_raw_state=True
)

# With 5 steps it takes 12 bits for the raw ports to span several digits.
_QUICKEST_DIGITS = replace(_QUICKEST, width=12, carry_spacing=2)

#: The small cores, and one each with every optional port, with a built-in modulus and a scale, and
#: with the quickest reducer.
NARROW = {
    **SMALL,
    "jump-options-narrow": _OPTIONS,
    "jump-scaled-narrow": _SCALED,
    "jump-quickest-narrow": _QUICKEST,
}

#: For each number of steps whose multiples go downward, a modulus that gives them a run of zeros.
SPARSE = {
    f"jump-sparse-{k}": _narrow(width=29, steps=k, carry_spacing=6, modulus=2**29 - 3)
    for k in range(1, MAX_DOWNWARD_STEPS + 1)
}


def _chained(steps: int, **options: Any) -> Design:
    """Its digits are as short as they may be, and enough to have a cut in every adder."""
    spacing = 2 * steps + 3
    return _narrow(
        width=3 * spacing, steps=steps, carry_spacing=spacing, carry_chains=True, **options
    )


#: On carry chains, full cores with 1 to 4 steps, and one with a built-in modulus.
CHAINED = {
    **{f"jump-chains-{k}": _chained(k) for k in range(1, 5)},
    "jump-chains-fixed": _chained(4, modulus=0x1_6A09_E667),
}

#: A full core for every number of steps, with full adders and on carry chains.
EVERY_STEP = {
    **{f"jump-steps-{k}": _narrow(width=2 * k + 8, steps=k, carry_spacing=3) for k in range(1, 9)},
    **{f"jump-chains-{k}": _chained(k) for k in range(1, 9)},
}

_PACES: dict[str, dict[str, Any]] = {
    "quickest": {"steps": 5, "carry_spacing": 2, "width": 12},
    "quick": {"steps": 3, "carry_spacing": 2},
    "slow": {"steps": 1, "carry_spacing": 3},
    "slow-short-digits": {"steps": 1, "carry_spacing": 1},
}

#: Each kind of reducer at each pace that it can have. Each has three digits or more in d.
REDUCED = {
    **{
        f"{kind}-{pace}": _narrow(inverse_only=kind == "inverse", **options)
        for kind in ("full", "inverse")
        for pace, options in _PACES.items()
    },
    "downward": SMALL["jump-sparse-narrow"],
}

# A wipe has to reach every kind of unit that the engine can have.
_WIPED = replace(_OPTIONS, steps=2, carry_spacing=3)


def loop(design: Design) -> str:
    """Given the model's jump, the loop's registers take the model's next state."""
    circuit = _held(design)
    for prove in (prove_multiples, simplify_digits, prove_rows):
        prove(circuit, design)
    return "the registers, the multiples and every row are the model's, and row f can rest"


def hold(design: Design) -> str:
    """The parts of :func:`loop` that are quick at any number of steps."""
    _held(design)
    return "the registers start and follow their rows, and row f can rest"


def _held(design: Design) -> FlatCircuit:
    """Proves :func:`hold`, and leaves a circuit in which each row selects after its registers."""
    circuit = FlatCircuit(netlist(design).verilog, split=["engine.loop.multiple_finder"])
    prove_registers(circuit, design)
    prove_hold(circuit, design)
    merge_copies(circuit)
    prove_low_bits(circuit, design)
    retime_lowest(circuit, design)
    return circuit


DESIGNS = WIDE | NARROW

HARNESSES = {
    # With 5 steps, two cores are slow to compare.
    **each(twins.no_memory, {n: d for n, d in NARROW.items() if d != _QUICKEST}),
    **each(twins.constant_time, WIDE, whole_job=False),
    **each(twins.constant_time, {n: d for n, d in NARROW.items() if n not in SMALL}),
    **each(chooser.chooser, {**TYPICAL, **NARROW}),
    **each(count.count, {**{n: d for n, d in TYPICAL.items() if n not in _FIXED}, **NARROW}),
    **each(count.count, _FIXED, whole_job=False),
    **each(results.handshake, {**_CURVE, **NARROW}),
    **each(results.handshake, _FIXED, whole_job=False),
    **each(results.flags, {**_CURVE, **NARROW}),
    **each(results.flags, _FIXED, whole_job=False),
    **each(verdict.verdict, {**NARROW, "jump-quickest": _QUICKEST_DIGITS}),
    **each(reducer.reducer, REDUCED),
    **each(secrecy.residue, NARROW),
    **each(secrecy.unaccepted, NARROW),
    **each(wipe, {**_CURVE, **_FIXED}, bus="wishbone"),
    **each(wipe, {"jump-debug": _WIPED}, bus="axi4-lite", debug=True),
}
CALCULATIONS = {
    **each(results.all_requests, SMALL),
    **each(loop, {**WIDE, **NARROW, **SPARSE, **CHAINED}),
    **each(hold, EVERY_STEP),
}
