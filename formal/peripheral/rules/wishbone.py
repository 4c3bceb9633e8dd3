"""The rules of Wishbone B4's classic cycles, for a slave with no retry."""

from collections.abc import Mapping

from amaranth.hdl import Cat, Mux, Value

from ...lib.harness import Harness
from .common import Reset, Traffic, claim_patience


def check(
    h: Harness, port: Mapping[str, Value], reset: Reset, patience: int, held: Value
) -> tuple[Traffic, Traffic]:
    """The master holds a transfer still until it is answered, or gives it up at any time.

    An answer ends a transfer, so a second one would answer a transfer that has only just begun.
    The slave may put a transfer off for as long as it is ``held``.
    """
    selected, writing = port["cyc_i"] & port["stb_i"], port["we_i"]
    ack, err = port["ack_o"], port["err_o"]
    answered = ack | err
    request = Cat(writing, port["adr_i"], port["sel_i"], Mux(writing, port["dat_i"], 0))
    waiting = selected & ~answered
    waited, before = h.past(reset.over & waiting), h.past(request)
    just_reset, just_answered = h.past(reset.now), h.past(reset.over & answered)
    begins = selected & ~h.past(reset.over & waiting & ~held) & ~held
    given_up = h.past(reset.over & waited & ~selected)

    with h.m.If(reset.over & waited & selected):
        h.assume("request_holds_still", request == before)
    with h.m.If(reset.seen):
        h.claim("answers_only_when_selected", selected | ~answered)
        h.claim("never_ack_and_err", ~(ack & err))
        # Rule 3.00: unlike AXI's, this reset takes effect only at the next clock edge.
        h.claim("silent_after_reset", ~(just_reset & answered))
    claim_patience(h, "answers_in_time", reset, waiting & ~held, patience)
    with h.m.If(reset.over):
        h.cover("back_to_back", just_answered & begins)
        h.cover("begins_after_giving_up", given_up & begins)

    both = Traffic(
        begins=begins, request=port["adr_i"], offered=answered, error=err, data=port["dat_o"]
    )
    return both.split(writing, Cat(port["dat_i"], port["sel_i"]))
