"""The handshakes of an engine whose request and result are one transfer each."""

from collections.abc import Sequence

from amaranth.hdl import Cat, Const, Module, ResetSignal, Signal, Value

from ..model import Design
from .interface import Engine
from .lib.logic import copied, documented, voted, wire
from .lib.wipe import Part


class OneShotEngine(Engine):
    """An engine whose ``build`` has no handshake, and runs one job from its initial state.

    It reads ``operands`` in its first cycle. It ends by raising ``finishing``, and from the next
    cycle holds ``answer`` still. Between jobs the wipe keeps it in its initial state, so its first
    cycle is the one that accepts a request, and the wide operands need no gates of their own.

    Attributes:
        faulty: With the self-check, high from the cycle of an alarm until the wipe. The result is
            then on offer within two cycles.
        voiding: While it is high, ``show_answer`` must show that the result is void.
        wide_parts: Those to which ``build`` gives a copy of the wipe each. Synthesis merges the
            wipe with a register's load, and with only one line their buffer trees lie in series.
    """

    def __init__(self, design: Design) -> None:
        super().__init__(design)
        self.finishing = Signal(name="finishing")
        self.faulty = Signal(name="faulty")
        documented(self.faulty, "A flip-flop has flipped since the last wipe.")
        self.voiding = self.faulty
        self.wide_parts: list[Part] = []

    def void_a_cycle_late(self) -> None:
        """Takes the alarm off the result's paths, for a holder that acts on ``faulty`` itself."""
        self.voiding = Signal(name="voiding")
        documented(self.voiding, "A flip-flop had flipped by the last cycle.")

    def join_streams(self, m: Module) -> Value:
        assert not self.design.has_ram, "clearing RAM needs the streams of Engine.join_streams"
        request, result = self.request, self.result
        ending = self.finishing | result.valid
        if self.design.self_check:
            noticed = Cat(copied(m, "fault", self.faulty, 2)).any()
            m.d.comb += self.faulty.eq(self.alarm | noticed)
            if self.voiding is not self.faulty:
                m.d.comb += self.voiding.eq(noticed)
            ending |= noticed
        # The wipe reaches every register within a cycle, so it starts from two that drive no word.
        count = len(self.wide_parts)
        busy, *busies = self._flags(m, "busy", Const(1), 1 + count)
        offering, showing, *offerings = self._flags(m, "offering", ending, 2 + count)
        for index, part in enumerate(self.wide_parts):
            no_job = (~busies[index] & ~request.valid) | (offerings[index] & result.ready)
            line = wire(m, f"wipe{index}", no_job | ResetSignal(allow_reset_less=True))
            kind = "wide register" if isinstance(part, Signal) else "module"
            documented(line, f"A copy of the wipe, for one {kind}.")
            self.wipe_copies.append((line, [part]))
        m.d.comb += [
            request.ready.eq(~busy),
            self.operands.eq(request.payload),
            result.valid.eq(offering),
        ]
        self.show_answer(m, showing)
        return (request.ready & ~request.valid) | (result.valid & result.ready)

    def _flags(self, m: Module, name: str, value: Value, count: int) -> Sequence[Value]:
        """Copies of a flag. An alarm cannot undo a handshake or a wipe, so there they also vote."""
        copies = copied(m, name, value, count)
        return voted(m, name, copies) if self.design.self_check else copies
