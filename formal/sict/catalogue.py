"""Which proofs the short-iteration engine has, and for which designs."""

from collections.abc import Callable, Mapping
from functools import partial

from ...model import MIN_WIDTH, Design
from ..lib.families import by_name
from ..lib.harness import Harness
from ..ports import results, streams, twins
from . import count

#: Both kinds of core at the least width, where a pass takes three cycles.
SMALL: Mapping[str, Design] = {
    "sict-inverse-narrow": Design(engine="sict", width=MIN_WIDTH, inverse_only=True),
    "sict-full-narrow": Design(engine="sict", width=MIN_WIDTH),
}

#: An inverter at a curve's width.
WIDE: Mapping[str, Design] = {"sict255": Design(engine="sict", width=255, inverse_only=True)}


def harnesses() -> dict[str, Callable[[], Harness]]:
    """The SymbiYosys proofs by name, roughly the slowest first."""
    return by_name(
        ("no-memory", twins.no_memory, SMALL),
        ("constant-time", partial(twins.constant_time, whole_job=False), WIDE),
        ("constant-time", twins.constant_time, SMALL),
        ("count", count.count, SMALL),
        ("handshake", streams.handshake, SMALL),
        ("flags", results.flags, SMALL),
    )


def calculations() -> dict[str, Callable[[], str]]:
    """The checks that need no solver, by name. Each returns what it found, or raises."""
    return by_name(("all-requests", results.all_requests, SMALL))
