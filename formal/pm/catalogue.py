"""Which proofs the plus-minus engine has, and for which designs."""

from dataclasses import replace
from functools import partial
from itertools import product

from ...model import MIN_WIDTH, Design
from ...model.engines.pm import FACTORS
from ...model.pm_sizes import coefficient_bits, value_bits
from ...rtl.lib.shift import GUARD_BITS
from ...rtl.pm.step import needs_triple
from .. import carry_save
from ..lib.families import distinct_presets, each
from ..peripheral.wipe import wipe
from ..ports import results, secrecy, twins
from . import control, count, datapath

WIDE = distinct_presets("pm")

#: The presets for the proofs that are too slow to repeat at every width: one of each kind.
TYPICAL = {name: WIDE[name] for name in ("pm1024", "pm255", "p25519-pm")}

_PLAIN = Design(width=MIN_WIDTH, even=2, odd=2, late_selects=False, precomputed_control=False)

#: Each kind of preset at the least width, and a core with every option the other way.
SMALL = {
    **{f"{name}-narrow": replace(design, width=MIN_WIDTH) for name, design in TYPICAL.items()},
    "plain-narrow": _PLAIN,
}

#: Those, and every other pair of factors.
NARROW = {
    **SMALL,
    **{
        f"{even}-{odd}-narrow": Design(width=MIN_WIDTH, even=even, odd=odd)
        for even, odd in product(FACTORS, repeat=2)
        if all((design.even, design.odd) != (even, odd) for design in SMALL.values())
    },
}

_ALL, _USUAL = {**WIDE, **NARROW}, {**TYPICAL, **NARROW}
_MODERATE = {name: design for name, design in _USUAL.items() if design.width < 512}
_WORDS = {
    bits(design) + GUARD_BITS
    for design in (*WIDE.values(), *SMALL.values())
    for bits in (value_bits, coefficient_bits)
}
_WIPED = Design(width=MIN_WIDTH, even=8, odd=4)

DESIGNS = _ALL

HARNESSES = {
    **each(control.control, _USUAL),
    **each(control.triples, {name: d for name, d in _USUAL.items() if needs_triple(d)}),
    **each(datapath.datapath, _ALL),
    **each(datapath.registers, _USUAL),
    **each(count.count, _ALL),
    **each(results.handshake, _MODERATE),
    **each(results.flags, _MODERATE),
    **each(twins.no_memory, SMALL),
    **each(twins.constant_time, WIDE, whole_job=False),
    **each(twins.constant_time, {name: d for name, d in NARROW.items() if d.has_bound}),
    **{f"operators-{w}": partial(carry_save.operators, w) for w in sorted(_WORDS, reverse=True)},
    **each(secrecy.residue, SMALL),
    **each(secrecy.unaccepted, SMALL),
    **each(wipe, {"pm": _WIPED}, bus="wishbone"),
    **each(wipe, {"pm-debug": _WIPED}, bus="wishbone", debug=True),
}
CALCULATIONS = each(results.all_requests, SMALL)
