"""Carrying out the commands of a request on the neutral bus."""

from amaranth.hdl import Const, Module, Signal
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from ...model.registers import ADDRESS_BITS, WORD_BITS, WORD_BYTES
from ...model.serial_protocol import (
    ARGUMENT_SHIFT,
    OPERATION_SHIFT,
    VERSION,
    VERSION_SHIFT,
    Fault,
    Operation,
)
from ..peripheral.register_file import BUS
from .framing import REPLY
from .request_buffer import REQUEST

_COMMAND = data.StructLayout(
    {
        "address": ADDRESS_BITS,
        "beyond": ARGUMENT_SHIFT - ADDRESS_BITS,
        "argument": OPERATION_SHIFT - ARGUMENT_SHIFT,
        "operation": WORD_BITS - OPERATION_SHIFT,
    }
)


class Executor(wiring.Component):
    """Runs the buffered request, and makes its reply.

    A word that it reads goes straight into the reply, so the bus moves at the pace of the wire. It
    has the buffer cleared before it sends the verdict.

    Ports:
        start: While idle, a pulse runs the request.
        reject: While idle, a pulse is passed on to the framer, which sends that mark.
        idle: High while no request is being run.
        request: The buffered request.
        request.word: While the buffer is ready, the request's next word.
        request.more: High if that word comes before the CRC.
        request.ready: High when the buffer's word has settled, and it is not clearing.
        request.take: A pulse moves on to the next word.
        request.clear: A pulse zeroes the buffer.
        reply: The reply, for the framer.
        reply.begin: A pulse opens the reply.
        reply.send: A pulse adds the word to it.
        reply.end: A pulse adds the CRC, and closes it.
        reply.reject: Outside a reply, a pulse sends the mark that rejects a request.
        reply.word: The word to send: the tag, a word that was read, or the verdict.
        reply.ready: High when the framer can take a pulse.
        bus: The neutral bus, of which this is the master.
    """

    def __init__(self) -> None:
        super().__init__(
            {
                "start": In(1),
                "reject": In(1),
                "idle": Out(1),
                "request": Out(REQUEST),
                "reply": Out(REPLY),
                "bus": Out(BUS),
            }
        )
        self._argument = Signal(_COMMAND["argument"].shape, name="argument")
        self._operation = Signal(range(max(Operation) + 1), name="operation")
        self._faults = Signal(len(Fault), name="faults")

    def elaborate(self, platform: object) -> Module:
        m = Module()
        bus, request, reply = self.bus, self.request, self.reply
        m.d.comb += [bus.strobes.eq(-1), reply.word.eq(request.word)]
        # All that the bus sees comes from registers, which leaves the cycle to the peripheral.
        m.d.sync += [bus.read.eq(0), bus.write.eq(0), bus.write_data.eq(request.word)]

        with m.FSM():
            self._open(m)
            self._fetch(m)
            self._transfer(m)
            self._close(m)
        return m

    def _open(self, m: Module) -> None:
        request, reply = self.request, self.reply
        with m.State("idle"):
            m.d.comb += [self.idle.eq(1), reply.reject.eq(self.reject)]
            with m.If(self.start):
                m.next = "begin"
        with m.State("begin"), m.If(reply.ready):
            m.d.comb += reply.begin.eq(1)
            m.next = "tag"
        with m.State("tag"), m.If(reply.ready & request.ready):
            m.d.comb += [reply.send.eq(1), request.take.eq(1)]
            m.next = "fetch"

    def _fetch(self, m: Module) -> None:
        request, command = self.request, _COMMAND(self.request.word)
        known = Signal()
        m.d.sync += known.eq(command.operation.matches(*Operation) & (command.beyond == 0))
        with m.State("fetch"), m.If(request.ready):
            m.d.sync += [
                self.bus.address.eq(command.address),
                self._argument.eq(command.argument),
                self._operation.eq(command.operation),
            ]
            with m.If(~request.more):
                m.next = "clear"
            with m.Elif(known):
                m.d.comb += request.take.eq(1)
                m.next = "step"
            with m.Else():
                m.next = "malformed"

    def _transfer(self, m: Module) -> None:
        """One access after another, for as long as the argument is not 0."""
        bus, request, reply, argument = self.bus, self.request, self.reply, self._argument
        with m.State("step"):
            with m.If(argument == 0):
                m.next = "fetch"
            with m.Elif(self._operation == Operation.WRITE):
                m.next = "write"
            with m.Else():
                m.next = "read"
        with m.State("write"), m.If(request.ready & ~bus.stall):
            with m.If(request.more):
                m.d.sync += bus.write.eq(1)
                m.d.comb += request.take.eq(1)
                m.next = "access"
            with m.Else():
                m.next = "malformed"
        with m.State("read"), m.If(reply.ready & ~bus.stall):
            m.d.sync += bus.read.eq(1)
            m.next = "access"
        with m.State("access"):
            m.next = "response"
        with m.State("response"):
            m.d.comb += reply.word.eq(bus.read_data)
            m.d.comb += reply.send.eq(self._operation == Operation.READ)
            with m.If(self._operation != Operation.WAIT):
                m.d.sync += [bus.address.eq(bus.address + WORD_BYTES), argument.eq(argument - 1)]
            with m.Elif((bus.read_data & argument) == 0):
                m.d.sync += argument.eq(0)
            with m.If(bus.error):
                m.d.sync += self._faults.eq(self._faults | Fault.BUS_ERROR)
            m.next = "step"

    def _close(self, m: Module) -> None:
        request, reply = self.request, self.reply
        with m.State("malformed"):
            m.d.sync += self._faults.eq(self._faults | Fault.MALFORMED)
            m.next = "clear"
        with m.State("clear"):
            m.d.comb += request.clear.eq(1)
            # The last fetch put the request's CRC here, which says something about its secrets.
            m.d.sync += [held.eq(0) for held in (self.bus.address, self._argument, self._operation)]
            m.next = "verdict"
        with m.State("verdict"):
            m.d.comb += reply.word.eq(Const(VERSION << VERSION_SHIFT) | self._faults)
            with m.If(reply.ready & request.ready):
                m.d.comb += reply.send.eq(1)
                m.next = "end"
        with m.State("end"), m.If(reply.ready):
            m.d.comb += reply.end.eq(1)
            m.next = "idle"
