"""Flip-flops whose upset no later report could make up for, such as those of a handshake."""

from collections.abc import Sequence

from amaranth.hdl import Module, Signal, Value

from ..lib.logic import keep_apart

COPIES = 3


def majority(copies: Sequence[Value]) -> Value:
    """What at least two of three bits are."""
    a, b, c = copies
    return (a & b) | (c & (a | b))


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
