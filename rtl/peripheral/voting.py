"""Flip-flops whose upset no later report could make up for, such as those of a handshake."""

from amaranth.hdl import Module, Signal, Value

from ..lib.logic import keep_apart, majority

COPIES = 3


def flag(m: Module, signal: Signal, value: Value, *, votes: bool) -> list[Signal]:
    """Makes ``signal`` take ``value`` at each edge. Returns its flip-flops: three if it votes."""
    if not votes:
        m.d.sync += signal.eq(value)
        return [signal]
    copies = [Signal(name=f"{signal.name}_copy{index}") for index in range(COPIES)]
    for copy in copies:
        keep_apart(copy)
        m.d.sync += copy.eq(value)
    m.d.comb += signal.eq(majority(copies))
    return copies
