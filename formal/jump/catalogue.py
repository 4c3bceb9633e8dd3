"""The ``jump`` cores and peripherals that the project proves."""

from dataclasses import replace
from functools import partial
from typing import Any

from ...model import MIN_WIDTH, PRESETS, Design
from ...model.engines.jump import MAX_STEPS
from ...model.jump import MAX_DOWNWARD_STEPS
from ..lib.families import distinct_presets, each
from ..peripheral.wipe import wipe
from ..ports import results, twins
from ..ports.argument import has_few_requests
from .chooser import chooser
from .loop import hold, loop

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

_STEPS = range(1, MAX_STEPS + 1)

#: A full core for every number of steps, with full adders and on carry chains.
EVERY_STEP = {
    **{f"jump-steps-{k}": _narrow(width=2 * k + 8, steps=k, carry_spacing=3) for k in _STEPS},
    **{f"jump-chains-{k}": _chained(k) for k in _STEPS},
}

#: With the others, these have each kind of reducer at each pace that it can have.
PACES = {
    "jump-quickest": _QUICKEST_DIGITS,
    "jump-full-quickest": _narrow(steps=5, carry_spacing=2, width=12),
    "jump-inverse-slow": _narrow(steps=1, carry_spacing=3, inverse_only=True),
}

#: At full width, a scale with each kind of modulus, and the self-check.
OPTIONS = {
    "jump-scaled": replace(PRESETS["inverse255"], with_scale=True),
    "jump-fixed-scaled": replace(PRESETS["p25519-fixed"], with_scale=True),
    "jump-checked": replace(PRESETS["inverse255"], self_check=True),
    "jump-checked-narrow": replace(_OPTIONS, steps=2, carry_spacing=3, self_check=True),
    "jump-checked-fixed-narrow": replace(SMALL["jump-sparse-narrow"], self_check=True),
}

DESIGNS = distinct_presets("jump") | OPTIONS | NARROW | PACES | SPARSE | CHAINED

# A wipe has to reach every kind of unit that the engine can have.
_WIPED = replace(_OPTIONS, steps=2, carry_spacing=3)

# These cores' results are also proved in a second way, by running every request. With more steps,
# a solver is slow to compare two whole cores.
_RUN = {name: d for name, d in DESIGNS.items() if has_few_requests(d) and d.steps <= 4}

HARNESSES = {
    **each(twins.no_memory, _RUN),
    **each(wipe, {name: PRESETS[name] for name in ("inverse255", "p25519-fixed")}, bus="wishbone"),
    **each(wipe, {"jump-debug": _WIPED}, bus="axi4-lite", debug=True),
}
_MANY_STEPS = {name: design for name, design in EVERY_STEP.items() if design.steps > 5}
CALCULATIONS = {
    **each(results.all_requests, _RUN),
    **each(hold, EVERY_STEP),
    **each(chooser, _MANY_STEPS),
    **each(loop, _MANY_STEPS),
}
