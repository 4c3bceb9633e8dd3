"""The rules of AXI4-Lite.

Two claims go beyond them, since they keep the bookkeeping small: the slave has at most one read and
one write under way, and it takes a write's address and data together.
"""

from collections.abc import Callable, Mapping

from amaranth.hdl import Cat, Signal, Value

from ...lib.harness import Harness
from .common import Reset, Traffic, claim_patience

_OKAY, _SLVERR = 0b00, 0b10
_PAYLOADS = {
    "aw": ("addr", "prot"),
    "w": ("data", "strb"),
    "b": ("resp",),
    "ar": ("addr", "prot"),
    "r": ("data", "resp"),
}


class _Channel:
    """A channel whose source keeps ``valid`` and the payload until ``ready``, by ``rule``."""

    def __init__(
        self,
        h: Harness,
        port: Mapping[str, Value],
        reset: Reset,
        name: str,
        rule: Callable[[str, Value], None],
    ) -> None:
        self.name, self.valid = name, port[f"{name}valid"]
        self.moves = self.valid & port[f"{name}ready"]
        payload = Cat(port[name + field] for field in _PAYLOADS[name])
        self.stalled, before = h.past(reset.over & self.valid & ~self.moves), h.past(payload)
        with h.m.If(reset.over & self.stalled):
            rule(f"{name}_stays_valid", self.valid)
            rule(f"{name}_holds_still", payload == before)


def check(
    h: Harness, port: Mapping[str, Value], reset: Reset, patience: int, held: Value
) -> tuple[Traffic, Traffic]:
    """The master keeps what it offers until it is taken. It need never take a response.

    So each direction's progress is claimed whatever the other one does, unless the slave is
    ``held``.
    """
    aw, w, ar = (_Channel(h, port, reset, name, h.assume) for name in ("aw", "w", "ar"))
    b, r = (_Channel(h, port, reset, name, h.claim) for name in ("b", "r"))
    _respond(h, reset, [aw, w], b, patience, held)
    _respond(h, reset, [ar], r, patience, held)
    # A3.1.2. The reset may come between two clock edges, so this holds from its first cycle.
    with h.m.If(reset.now):
        h.claim("silent_in_reset", ~b.valid & ~r.valid)
    just_reset = h.past(reset.now)
    with h.m.If(just_reset):
        h.claim("silent_after_reset", ~b.valid & ~r.valid)
    with h.m.If(reset.over):
        h.claim("address_with_data", aw.moves == w.moves)
        for name in "br":
            h.claim(f"{name}_okay_or_slverr", port[f"{name}resp"].matches(_OKAY, _SLVERR))
        h.cover("address_before_data", aw.stalled & ~w.stalled & w.valid)
        h.cover("data_before_address", w.stalled & ~aw.stalled & aw.valid)
        h.cover("write_passes_stalled_read", r.stalled & aw.moves)
        h.cover("read_passes_stalled_write", b.stalled & ar.moves)
        h.cover("read_passes_waiting_write", aw.stalled & w.stalled & ar.moves)

    return (
        Traffic(
            begins=ar.moves,
            request=port["araddr"],
            offered=r.valid,
            error=port["rresp"] == _SLVERR,
            data=port["rdata"],
        ),
        Traffic(
            begins=aw.moves,
            request=Cat(port["awaddr"], port["wdata"], port["wstrb"]),
            offered=b.valid,
            error=port["bresp"] == _SLVERR,
        ),
    )


def _respond(
    h: Harness,
    reset: Reset,
    requests: list[_Channel],
    response: _Channel,
    patience: int,
    held: Value,
) -> None:
    """Claims exactly one ``response`` for each transfer on all of ``requests``: after, and soon."""
    name, owed = response.name, Signal(name=f"{response.name}_owed")
    asked = Cat(request.valid for request in requests).all()
    taken = Cat(request.moves for request in requests).all()
    h.m.d.sync += owed.eq(reset.over & (taken | (owed & ~response.moves)))
    with h.m.If(reset.over):
        h.claim(f"{name}_follows_a_request", owed | ~response.valid)
        h.claim(f"{name}_precedes_the_next_request", ~(owed & taken) | response.moves)
    claim_patience(
        h, f"{name}_in_time", reset, ((asked & ~held) | owed) & ~response.valid, patience
    )
