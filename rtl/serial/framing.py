"""Between the bytes of the serial protocol and its words.

Bytes are over a hundred clocks apart, so words and their CRC move one bit at a time, which takes
the least logic.
"""

from amaranth.hdl import Cat, Module, Mux, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.crc.catalog import CRC32_ISO_HDLC
from amaranth.lib.wiring import In, Out

from ...model.registers import WORD_BITS
from ...model.serial_protocol import GROUP_BITS, GROUPS, Mark
from ..lib.logic import delayed
from .uart import RECEIVED

_LAST_GROUP_BITS = WORD_BITS - GROUP_BITS * (GROUPS - 1)


class Deframer(wiring.Component):
    """Finds requests among the received bytes. All outputs but ``word`` are one-cycle pulses.

    Ports:
        i: What the receiver gives.
        i.byte: A byte from the host.
        i.valid: Marks that byte, for one cycle.
        i.error: Marks a byte with no stop bit, for one cycle.
        begun: A request mark has come.
        word: With ``complete``, a word of the request. The CRC is one too.
        complete: The word has all its bits.
        sound: A request has ended whole, with the right CRC.
        damaged: A request has ended otherwise. A byte with no stop bit gives this at once, within
            a request or not.
    """

    def __init__(self) -> None:
        super().__init__(
            {
                "i": In(RECEIVED),
                "begun": Out(1),
                "word": Out(WORD_BITS),
                "complete": Out(1),
                "sound": Out(1),
                "damaged": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.crc = crc = CRC32_ISO_HDLC(data_width=1).create()
        byte, intact = self.i.byte, Signal()
        place, group, shifts = Signal(range(GROUPS)), Signal(GROUP_BITS), Signal(range(8))
        last = place == GROUPS - 1
        whole = intact & (place == 0) & delayed(m, "crc_matches", crc.match_detected)
        m.d.comb += [crc.start.eq(self.begun), crc.data.eq(group[0]), crc.valid.eq(shifts != 0)]
        m.d.sync += [pulse.eq(0) for pulse in (self.begun, self.complete, self.sound, self.damaged)]

        with m.If(shifts != 0):
            m.d.sync += [
                self.word.eq(Cat(self.word[1:], group[0])),
                group.eq(group[1:]),
                shifts.eq(shifts - 1),
                self.complete.eq((shifts == 1) & (place == 0)),
            ]
        with m.If(self.complete):
            m.d.sync += self.word.eq(0)  # Even a CRC says something about a secret.

        with m.If(self.i.error):
            m.d.sync += [intact.eq(0), self.damaged.eq(1)]
        with m.If(self.i.valid):
            with m.If(byte == Mark.REQUEST):
                m.d.sync += [intact.eq(1), place.eq(0), self.begun.eq(1)]
            with m.Elif(byte == Mark.END):
                m.d.sync += [intact.eq(0), self.sound.eq(whole), self.damaged.eq(~whole)]
            with m.Elif(byte[GROUP_BITS] | (last & byte[_LAST_GROUP_BITS:].any())):
                m.d.sync += intact.eq(0)
            with m.Elif(intact):
                m.d.sync += [
                    group.eq(byte),
                    shifts.eq(Mux(last, _LAST_GROUP_BITS, GROUP_BITS)),
                    place.eq(Mux(last, 0, place + 1)),
                ]
        return m


#: Making a reply. While ``ready``, pulse ``begin``, ``send`` for a ``word``, or ``end``, which adds
#: the CRC. Outside a reply, ``reject`` sends that mark.
REPLY = wiring.Signature(
    {
        **{name: Out(1) for name in ("begin", "send", "end", "reject")},
        "word": Out(WORD_BITS),
        "ready": In(1),
    }
)


class Framer(wiring.Component):
    """Turns a reply into bytes. It keeps nothing of one that has ended.

    Ports:
        i: The reply to send.
        i.begin: A pulse opens a reply.
        i.send: A pulse adds the word to it.
        i.end: A pulse adds the CRC, and closes it.
        i.reject: Outside a reply, a pulse sends the mark that rejects a request.
        i.word: The word to add, read with ``send``.
        i.ready: High when it can take a pulse.
        o: The next byte for the host.
        o.valid: High while a byte is on offer.
        o.ready: Takes the byte that is on offer.
    """

    def __init__(self) -> None:
        super().__init__({"i": In(REPLY), "o": Out(stream.Signature(8))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.crc = crc = CRC32_ISO_HDLC(data_width=1).create()
        i, byte = self.i, self.o.payload
        word, ending = Signal(WORD_BITS), Signal()
        groups, shifts = Signal(range(GROUPS + 1)), Signal(range(GROUP_BITS))
        m.d.comb += [crc.start.eq(i.begin), crc.data.eq(word[0])]

        with m.FSM():
            with m.State("idle"):
                m.d.comb += i.ready.eq(1)
                with m.If(i.begin | i.reject):
                    m.d.sync += byte.eq(Mux(i.begin, Mark.REPLY, Mark.REJECT))
                    m.next = "offer"
                with m.If(i.send | i.end):
                    m.d.sync += [word.eq(Mux(i.end, crc.crc, i.word)), ending.eq(i.end)]
                    m.d.sync += groups.eq(GROUPS)
                    m.next = "gather"
            with m.State("gather"):
                m.d.comb += crc.valid.eq((groups != 1) | (shifts < _LAST_GROUP_BITS))
                m.d.sync += [byte.eq(Cat(byte[1:GROUP_BITS], word[0])), word.eq(word[1:])]
                m.d.sync += shifts.eq(shifts + 1)
                with m.If(shifts == GROUP_BITS - 1):
                    m.d.sync += [shifts.eq(0), groups.eq(groups - 1)]
                    m.next = "offer"
            with m.State("offer"):
                m.d.comb += self.o.valid.eq(1)
                with m.If(self.o.ready):
                    with m.If(groups != 0):
                        m.next = "gather"
                    with m.Elif(ending):
                        m.d.sync += [byte.eq(Mark.END), ending.eq(0)]
                    with m.Else():
                        m.next = "idle"
        return m
