"""The memory in which a request waits until its CRC has been checked."""

from amaranth.hdl import Cat, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...model.registers import WORD_BITS
from ...model.serial_protocol import MAX_WORDS
from ..lib.ram import Ram

#: Reading a request. While ``ready``, ``word`` is its next word if there are ``more`` before the
#: CRC, and a pulse of ``take`` moves on. ``clear`` zeroes the memory, and ``ready`` waits for that.
REQUEST = wiring.Signature(
    {"word": In(WORD_BITS), "more": In(1), "ready": In(1), "take": Out(1), "clear": Out(1)}
)


class RequestBuffer(wiring.Component):
    """Stores a request's words, and gives them back in order.

    A reset clears it. Clearing takes a cycle for each of its ``MAX_WORDS`` words, which is less
    than the first word of a request takes to arrive.

    Ports:
        word: The word to store.
        store: A pulse adds that word to the request.
        rewind: A pulse goes back to the first word, to give them out.
        discard: A pulse clears the buffer.
        fits: High if it holds at least a tag and a CRC, and has not overflowed.
        o: The stored request.
        o.word: While ready, the request's next word.
        o.more: High if that word comes before the CRC.
        o.ready: High when the word has settled, and the buffer is not clearing.
        o.take: A pulse moves on to the next word.
        o.clear: A pulse clears the buffer, once the request has been run.
    """

    def __init__(self) -> None:
        super().__init__(
            {
                "word": In(WORD_BITS),
                "store": In(1),
                "rewind": In(1),
                "discard": In(1),
                "fits": Out(1),
                "o": In(REQUEST),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.memory = memory = Ram(width=WORD_BITS, depth=MAX_WORDS)
        o = self.o
        place, length = Signal(range(MAX_WORDS)), Signal(range(MAX_WORDS + 1))
        clearing, overflowed = Signal(init=1), Signal()
        # A new place takes two cycles to reach `o.word`, as block memory is slow to read.
        settled = Signal(3)
        m.d.comb += [
            memory.write_address.eq(place),
            memory.write_data.eq(Mux(clearing, 0, self.word)),
            memory.write_enable.eq(clearing | self.store),
            memory.read_address.eq(place),
            o.ready.eq(settled[-1]),
        ]
        m.d.sync += [
            o.word.eq(memory.read_data),
            o.more.eq(length > 1),
            self.fits.eq((length > 1) & ~overflowed),
            settled.eq(Cat(1, settled)),
        ]

        with m.If(memory.write_enable | o.take):
            m.d.sync += [place.eq(place + 1), settled.eq(0)]
        with m.If(clearing & (place == MAX_WORDS - 1)):
            m.d.sync += clearing.eq(0)
        with m.If(self.store):
            with m.If(length == MAX_WORDS):
                m.d.sync += overflowed.eq(1)
            with m.Else():
                m.d.sync += length.eq(length + 1)
        with m.If(o.take):
            m.d.sync += length.eq(length - 1)
        with m.If(self.rewind | self.discard | o.clear):
            m.d.sync += [place.eq(0), settled.eq(0)]
        with m.If(self.discard | o.clear):
            m.d.sync += [clearing.eq(1), length.eq(0), overflowed.eq(0)]
        return m
