"""Which proofs the plus-minus engine has, and for which designs."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from itertools import product

from ...model import MIN_WIDTH, Design
from ...model.bounds import coefficient_bits, value_bits
from ...model.engines.pm import FACTORS
from ...rtl.lib.shift import GUARD_BITS
from ...rtl.pm.step import needs_triple
from .. import carry_save
from ..lib.families import by_name, distinct_presets
from ..lib.harness import Harness
from ..ports import results, streams, twins
from . import control, count, datapath

WIDE: Mapping[str, Design] = distinct_presets("pm")

#: The presets for the proofs that are too slow to repeat at every width: one of each kind.
TYPICAL: Mapping[str, Design] = {name: WIDE[name] for name in ("pm1024", "pm255", "p25519-pm")}

_PLAIN = Design(width=MIN_WIDTH, even=2, odd=2, late_selects=False, precomputed_control=False)

#: Each kind of preset at the least width, and a core with every option the other way.
SMALL: Mapping[str, Design] = {
    **{f"{name}-narrow": replace(design, width=MIN_WIDTH) for name, design in TYPICAL.items()},
    "plain-narrow": _PLAIN,
}

#: Those, and every other pair of factors.
NARROW: Mapping[str, Design] = {
    **SMALL,
    **{
        f"{even}-{odd}-narrow": Design(width=MIN_WIDTH, even=even, odd=odd)
        for even, odd in product(FACTORS, repeat=2)
        if all((design.even, design.odd) != (even, odd) for design in SMALL.values())
    },
}


def harnesses() -> dict[str, Callable[[], Harness]]:
    """The SymbiYosys proofs by name, roughly the slowest first."""

    def those(designs: Mapping[str, Design], test: Callable[[Design], bool]) -> dict[str, Design]:
        return {name: design for name, design in designs.items() if test(design)}

    everything, usual = {**WIDE, **NARROW}, {**TYPICAL, **NARROW}
    moderate = those(usual, lambda design: design.width < 512)
    found = by_name(
        ("control", control.control, usual),
        ("triples", control.triples, those(usual, needs_triple)),
        ("datapath", datapath.datapath, everything),
        ("registers", datapath.registers, usual),
        ("count", count.count, everything),
        ("handshake", streams.handshake, moderate),
        ("flags", results.flags, moderate),
        ("no-memory", twins.no_memory, SMALL),
        ("constant-time", partial(twins.constant_time, whole_job=False), WIDE),
        ("constant-time", twins.constant_time, those(NARROW, lambda d: d.has_bound)),
    )
    designs = [*WIDE.values(), *SMALL.values()]
    widths = {bits(d) + GUARD_BITS for d in designs for bits in (value_bits, coefficient_bits)}
    for width in sorted(widths, reverse=True):
        found[f"operators-{width}"] = partial(carry_save.operators, width)
    return found


def calculations() -> dict[str, Callable[[], str]]:
    """The checks that need no solver, by name. Each returns what it found, or raises."""
    return by_name(("all-requests", results.all_requests, SMALL))
