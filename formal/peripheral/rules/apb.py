"""The rules of APB4."""

from collections.abc import Mapping

from amaranth.hdl import Cat, Mux, Value

from ...lib.harness import Harness
from .common import Reset, Traffic, claim_patience


def check(
    h: Harness, port: Mapping[str, Value], reset: Reset, patience: int, held: Value
) -> tuple[Traffic, Traffic]:
    """The master follows one cycle of setup with an access, and holds still until it is ready.

    While ``psel`` is low it may do anything, since the other signals are shared between slaves.
    The slave may put a transfer off for as long as it is ``held``.
    """
    selected, writing = port["psel"], port["pwrite"]
    setup, access = selected & ~port["penable"], selected & port["penable"]
    ends, error = access & port["pready"], port["pslverr"]
    payload = Cat(port["pwdata"], port["pstrb"])
    request = Cat(writing, port["paddr"], port["pprot"], Mux(writing, payload, 0))
    under_way, before = h.past(reset.over & selected & ~ends), h.past(request)
    asks = setup | (access & h.past(reset.over & selected & ~ends & held))
    just_ended = h.past(reset.over & ends)

    with h.m.If(reset.over):
        h.assume("access_follows_setup", access == under_way)
        h.assume("request_holds_still", ~under_way | (request == before))
        h.cover("back_to_back", just_ended & setup)
        h.cover("access_to_another_slave", ~selected & port["penable"])
    # The specification only recommends this. It holds in a reset too, when the master may let go.
    h.claim("error_only_at_the_end", ends | ~error)
    claim_patience(h, "ready_in_time", reset, selected & ~ends & ~held, patience)

    both = Traffic(
        begins=asks & ~held,
        request=port["paddr"],
        offered=ends,
        error=error,
        data=port["prdata"],
    )
    return both.split(writing, payload)
