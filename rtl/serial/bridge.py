"""The serial protocol's far end: a master of the neutral bus, between two streams of bytes."""

from amaranth.hdl import Module, ResetInserter, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from ..peripheral.register_file import BUS
from .executor import Executor
from .framing import Deframer, Framer
from .request_buffer import RequestBuffer
from .uart import RECEIVED


class Bridge(wiring.Component):
    """Stores a request, runs it if it proves sound, and replies.

    A request mark abandons whatever came before it: half a frame, a reply, or a wait that would
    never end. So the bridge needs no time-out, and the host needs no more to regain it.

    Ports:
        i: What the receiver gives.
        i.byte: A byte from the host.
        i.valid: Marks that byte, for one cycle.
        i.error: Marks a byte with no stop bit, for one cycle.
        o: The next byte for the host.
        o.valid: High while a byte is on offer.
        o.ready: Takes the byte that is on offer.
        bus: The neutral bus, of which this is the master.
        busy: High while it runs a request or replies.
    """

    def __init__(self) -> None:
        super().__init__(
            {"i": In(RECEIVED), "o": Out(stream.Signature(8)), "bus": Out(BUS), "busy": Out(1)}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        deframer, buffer, executor, framer = Deframer(), RequestBuffer(), Executor(), Framer()
        abandoned = ResetInserter(deframer.begun)
        m.submodules.deframer = deframer
        m.submodules.buffer = buffer
        m.submodules.executor = abandoned(executor)
        m.submodules.framer = abandoned(framer)
        wiring.connect(m, wiring.flipped(self.i), deframer.i)
        wiring.connect(m, executor.request, buffer.o)
        wiring.connect(m, executor.reply, framer.i)
        wiring.connect(m, executor.bus, wiring.flipped(self.bus))
        wiring.connect(m, framer.o, wiring.flipped(self.o))

        accepted, refused = Signal(), Signal()
        m.d.sync += [
            accepted.eq(deframer.sound & buffer.fits),
            # Noise must not take a request from under the executor.
            refused.eq((deframer.damaged | (deframer.sound & ~buffer.fits)) & executor.idle),
        ]
        m.d.comb += [
            buffer.word.eq(deframer.word),
            buffer.store.eq(deframer.complete),
            buffer.rewind.eq(accepted),
            buffer.discard.eq(deframer.begun | refused),
            executor.start.eq(accepted),
            executor.reject.eq(refused),
        ]
        m.d.sync += self.busy.eq(~executor.idle | ~framer.i.ready)
        return m
