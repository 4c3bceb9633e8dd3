"""Which proofs the jump engine has, and for which designs."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import product

from ...model import MIN_WIDTH, PRESETS, Design
from ..lib.families import by_name, distinct_presets
from ..lib.harness import Harness
from ..ports import results, streams, twins
from . import chooser, count, loop, reducer

WIDE: Mapping[str, Design] = distinct_presets("jump")

#: Those that are narrow enough to repeat the slower proofs on.
TYPICAL: Mapping[str, Design] = {name: d for name, d in WIDE.items() if d.width < 1024}

# The curves' presets differ only in width, and this one is also `p25519`.
_CURVE = {"inverse255": PRESETS["inverse255"]}

_narrow = partial(Design, engine="jump", width=MIN_WIDTH)

#: Both kinds of core at the least width, with few enough steps to leave room for borrows.
SMALL: Mapping[str, Design] = {
    "jump-inverse-narrow": _narrow(steps=3, carry_spacing=2, constant_time=True, inverse_only=True),
    "jump-full-narrow": _narrow(steps=2, carry_spacing=3),
}

#: Those, and a core with every optional port.
NARROW: Mapping[str, Design] = {
    **SMALL,
    "jump-options-narrow": _narrow(
        steps=1, carry_spacing=1, with_scale=True, with_step_count=True, with_raw_state=True
    ),
}


#: On carry chains, full cores with 1 to 4 steps. Their digits are as short as they may be, and
#: there are enough of them to have a cut in every adder.
CHAINED: Mapping[str, Design] = {
    f"jump-chains-{k}": _narrow(
        width=6 * k + 9, steps=k, carry_spacing=2 * k + 3, carry_chains=True
    )
    for k in range(1, 5)
}


def harnesses() -> dict[str, Callable[[], Harness]]:
    """The SymbiYosys proofs by name, roughly the slowest first."""
    optional = {name: design for name, design in NARROW.items() if name not in SMALL}
    found = by_name(
        ("no-memory", twins.no_memory, NARROW),
        ("constant-time", partial(twins.constant_time, whole_job=False), WIDE),
        ("constant-time", twins.constant_time, optional),
        ("chooser", chooser.chooser, {**TYPICAL, **NARROW}),
        ("count", count.count, {**TYPICAL, **NARROW}),
        ("handshake", streams.handshake, {**_CURVE, **NARROW}),
        ("flags", results.flags, {**_CURVE, **NARROW}),
    )
    for inverse_only, slowly in product((False, True), repeat=2):
        name = f"reducer-{'inverse' if inverse_only else 'full'}-{'slow' if slowly else 'quick'}"
        found[name] = partial(reducer.reducer, MIN_WIDTH, inverse_only=inverse_only, slowly=slowly)
    return found


def calculations() -> dict[str, Callable[[], str]]:
    """The checks that need no solver, by name. Each returns what it found, or raises."""
    return by_name(
        ("all-requests", results.all_requests, SMALL),
        ("loop", loop.loop, {**WIDE, **NARROW, **CHAINED}),
    )
