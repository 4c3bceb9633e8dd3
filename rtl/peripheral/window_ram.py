"""The windows A, B, SCALE and X in one RAM."""

from amaranth.hdl import Cat, Module, Mux, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...model.registers import GCD_REGISTERS, WINDOW_BYTES, WORD_BITS, WORD_BYTES
from ..lib.eraser import Eraser
from ..lib.logic import delayed, pieces, wire
from ..lib.ram import Ram

#: The two lowest bits of the RAM's address, for each window. They are two bits of its offset.
PLACES = {name: GCD_REGISTERS[name].offset // WINDOW_BYTES % 4 for name in ("x", "a", "b", "scale")}


def ram_address(byte_address: Value, words: int) -> Value:
    """Where the RAM has the word at a bus's address, if each window has this many ``words``."""
    place = byte_address[WINDOW_BYTES.bit_length() - 1 :][:2]
    return Cat(place, byte_address[2:][: (words - 1).bit_length()])


class WindowRam(wiring.Component):
    """The four windows' words alternate, so a narrow job uses the low end, and is quick to erase.

    The lowest bit of SCALE is stored inverted. An erased RAM then has the windows' reset values.

    Ports:
        address: The word to read or to write. A read gives ``word`` in the next cycle.
        word: What the last edge read.
        write: Replaces the ``strobes`` of the word at ``address``. It reads that first, so the
            next cycle may neither read it nor ``store``.
        write_data: The bytes to write.
        strobes: A bit for each byte, high to write it.
        store: The next edge puts ``store_data`` at ``store_address``, which is a word of X.
        store_address: The word to replace.
        store_data: What to put there.
        clearing: The RAM is being erased, after a reset or a wipe. It must be left alone.
        highest_word: No window has been written above this word since then.
    """

    def __init__(self, words: int) -> None:
        self._depth = depth = len(PLACES) * words
        super().__init__(
            {
                **{name: In(range(depth)) for name in ("address", "store_address")},
                **{name: In(WORD_BITS) for name in ("write_data", "store_data")},
                "write": In(1),
                "strobes": In(WORD_BYTES),
                "store": In(1),
                "word": Out(WORD_BITS),
                "clearing": Out(1),
                "highest_word": Out(range(max(2, words))),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.eraser = eraser = Eraser(self._depth)
        m.submodules.ram = ram = Ram(width=WORD_BITS, depth=self._depth)
        is_inverted = delayed(m, "is_inverted", self.address == PLACES["scale"])
        writing = delayed(m, "writing", self.write)
        with m.If(self.write):
            address = delayed(m, "written_address", self.address)
            data = delayed(m, "written_data", self.write_data)
            strobes = delayed(m, "written_strobes", self.strobes)
        merged = Cat(map(Mux, strobes, pieces(data, 8), pieces(self.word, 8)))
        stored = wire(m, "stored", Mux(writing, merged ^ is_inverted, self.store_data))
        eraser.write(m, ram, eraser.writing, stored)
        m.d.comb += [
            eraser.writing.eq(writing | self.store),
            eraser.address.eq(Mux(writing, address, self.store_address)),
            ram.read_address.eq(self.address),
            self.word.eq(ram.read_data ^ is_inverted),
            self.clearing.eq(eraser.busy),
            self.highest_word.eq(eraser.highest[2:]),
        ]
        return m
