"""The handshakes of an engine whose request and result are one transfer each."""

from amaranth.hdl import Const, Module, Signal, Value

from ..model import Design
from .interface import Engine
from .lib.logic import copied


class OneShotEngine(Engine):
    """An engine whose ``build`` has no handshake, and runs one job from its initial state.

    It reads ``operands`` in its first cycle. It ends by raising ``finishing``, and from the next
    cycle holds ``answer`` still. Between jobs the wipe keeps it in its initial state, so its first
    cycle is the one that accepts a request, and the wide operands need no gates of their own.
    """

    def __init__(self, design: Design) -> None:
        super().__init__(design)
        self.finishing = Signal(name="finishing")

    def join_streams(self, m: Module) -> Value:
        assert not self.design.has_ram, "clearing RAM needs the streams of Engine.join_streams"
        request, result = self.request, self.result
        # The wipe reaches every register within a cycle, so it starts from two that drive no word.
        (busy,) = copied(m, "busy", Const(1), 1)
        offering, showing = copied(m, "offering", self.finishing | result.valid, 2)
        m.d.comb += [
            request.ready.eq(~busy),
            self.operands.eq(request.payload),
            result.valid.eq(offering),
        ]
        self.show_answer(m, showing)
        return (request.ready & ~request.valid) | (result.valid & result.ready)
