"""Which proofs the short-iteration engine has, and for which designs."""

from ...model import MIN_WIDTH, Design
from ..lib.families import distinct_presets, each
from ..peripheral.wipe import wipe
from ..ports import results, secrecy, twins
from . import count

_FULL = Design(engine="sict", width=MIN_WIDTH)

#: Both kinds of core at the least width, where a pass takes three cycles.
SMALL = {
    "sict-inverse-narrow": Design(engine="sict", width=MIN_WIDTH, inverse_only=True),
    "sict-full-narrow": _FULL,
}

HARNESSES = {
    **each(twins.no_memory, SMALL),
    **each(twins.constant_time, distinct_presets("sict"), whole_job=False),
    **each(twins.constant_time, SMALL),
    **each(count.count, SMALL),
    **each(results.handshake, SMALL),
    **each(results.flags, SMALL),
    **each(secrecy.residue, SMALL),
    **each(secrecy.unaccepted, SMALL),
    **each(wipe, {"sict": _FULL}, bus="apb"),
    **each(wipe, {"sict-debug": _FULL}, bus="apb", debug=True),
}
CALCULATIONS = each(results.all_requests, SMALL)
