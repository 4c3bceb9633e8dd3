"""The SPI adapter touches the registers only as a whole frame asks."""

from amaranth.hdl import Cat, Const, Mux, Signal, Value

from ...model import Design
from ...model.registers import ADDRESS_BITS, WORD_BITS, WORD_BYTES, Access
from ...model.spi_protocol import FRAME_BITS, HEADER_BITS
from ..lib.harness import Harness
from .device import PeripheralCopy

# The bits that have come once the word's address has. The next one makes the adapter look.
_ADDRESSED = HEADER_BITS - 2
_SPOILT = FRAME_BITS + 1
# The cycle in which the quickest frame acts, after a reset in the first.
_QUICKEST = 2 * FRAME_BITS + 5


class _Monitor:
    """What has come over the pins, as two flip-flops in a row show them.

    Attributes:
        deselected: The select is high.
        count: The rises of SCK since it was. It stops at one too many, and a reset puts it there.
        bits: What MOSI was at each of those, with the last one lowest.
        header: The bits that say whether to write, and which word, as far as they have come.
        looks: The bit after those is coming.
        ends: The select has risen after a whole frame.
    """

    def __init__(self, device: PeripheralCopy) -> None:
        h, m, kept = device.h, device.h.m, ~device.reset.now
        seen = {}
        for name in ("sck", "cs_n", "mosi"):
            first = h.past(device.core[f"spi_{name}"] & kept)
            seen[name] = h.past(first & kept)
        self.deselected = seen["cs_n"]
        rises = seen["sck"] & ~h.past(seen["sck"] & kept) & ~self.deselected

        self.count, self.bits = Signal(range(_SPOILT + 1)), Signal(FRAME_BITS)
        self.header = Signal(ADDRESS_BITS - 1)
        with m.If(device.reset.now | self.deselected):
            m.d.sync += [self.count.eq(Mux(kept, 0, _SPOILT)), self.bits.eq(0), self.header.eq(0)]
        with m.Elif(rises & (self.count < _SPOILT)):
            m.d.sync += [self.count.eq(self.count + 1), self.bits.eq(Cat(seen["mosi"], self.bits))]
            with m.If((self.count > 0) & (self.count < _ADDRESSED)):
                m.d.sync += self.header.eq(Cat(seen["mosi"], self.header))
        self.looks = rises & (self.count == _ADDRESSED) & kept
        self.ends = self.deselected & (self.count == FRAME_BITS) & kept


def frames(design: Design) -> Harness:
    """After the first reset, for any engine, and whatever the pins do:

    - The registers get a write exactly when the select rises after a whole frame that asks for one,
      unless that was refused or put off. It has the frame's address, word and strobes.
    - They get one read for a frame that asks for one, at its address, unless that is put off.
    - A word is consumed only when the select rises after a whole frame that reads its register.
    - No access meets a stall.
    - Two cycles after the adapter sees the select high, it holds nothing, and MISO is 0.
    """
    device = PeripheralCopy(
        design, "spi", debug=False, engine=False, reach=_QUICKEST + 1, induction=4
    )
    h, over, pins = device.h, device.reset.over, _Monitor(device)
    writable = device.at_writable()

    put_off = Signal()
    h.m.d.sync += put_off.eq(
        Mux(pins.looks, device.stall, put_off) & ~pins.deselected & ~device.reset.now
    )
    strobes, word = pins.bits[:WORD_BYTES], pins.bits[8:][:WORD_BITS]
    address, writes = Cat(Const(0, 2), pins.bits[-_ADDRESSED:-2]), pins.bits[-2]
    write_is_due = h.past(pins.ends & writes & ~put_off) & writable
    read_is_due = h.past(pins.looks & ~pins.header[-1] & ~device.stall)
    request, header = h.past(Cat(address, word, strobes)), h.past(pins.header)
    was_whole_read, last_address = h.past(pins.ends & ~writes), h.past(address)
    has_ended = h.past(h.past(pins.deselected))
    held = Cat(device.core[f"bus.{name}"] for name in ("header", "word", "strobes", "spi_miso"))
    is_quickest = _quickest_frame(device)

    with h.m.If(over):
        h.claim("only_a_whole_frame_writes", device.write == write_is_due)
        carried = Cat(device.address, device.write_data, device.strobes)
        h.claim("write_request", ~device.write | (carried == request))
        h.claim("one_read_for_each_frame", device.read == read_is_due)
        h.claim("read_request", ~device.read | (device.address[2:] == header[:-1]))
        h.claim("no_access_meets_a_stall", ~((device.read | device.write) & device.stall))
        h.claim("nothing_is_kept", ~has_ended | (held == 0))
        if _pops(device):
            pop, taken = device["pop"], device["registers.result_taken"]
            is_due = was_whole_read & (device.address == last_address)
            h.claim("only_a_whole_frame_consumes", ~(pop | taken) | is_due)
            h.cover("pops", is_quickest & pop)
        else:
            h.cover("writes", is_quickest & device.write)
    _lemmas(device, pins, writable, put_off)
    return h


def _pops(device: PeripheralCopy) -> bool:
    """Whether a read of one of its registers consumes."""
    registers = device.design.job.registers.registers
    return any(registers[name].access is Access.POP for name in device.sizes)


def _quickest_frame(device: PeripheralCopy) -> Value:
    """Whether one frame has come, as fast as it can. A free search this deep takes minutes."""
    h, core = device.h, device.core
    cycle, strayed = Signal(range(_QUICKEST + 2)), Signal()
    is_selected = (cycle >= 2) & (cycle < 2 * FRAME_BITS + 2)
    wanted = Cat(cycle == 0, ~is_selected, is_selected & cycle[0])
    found = Cat(device.reset.now, core["spi_cs_n"], core["spi_sck"])
    h.m.d.sync += [cycle.eq(cycle + (cycle <= _QUICKEST)), strayed.eq(strayed | (found != wanted))]
    return (cycle == _QUICKEST) & ~strayed


def _lemmas(device: PeripheralCopy, pins: _Monitor, writable: Value, put_off: Value) -> None:
    """The adapter's registers follow the monitor's."""
    h, count = device.h, pins.count
    place, header, word, strobes, refused, forgetting = (
        device.core[f"bus.{name}"]
        for name in ("place", "header", "word", "strobes", "refused", "forgetting")
    )
    writes, has_looked = pins.header[-1], count > _ADDRESSED
    for_each_count = []
    for n in range(FRAME_BITS + 1):
        in_header = pins.bits[max(0, n - _ADDRESSED) : max(0, n - 1)]
        in_word = pins.bits[max(0, n - HEADER_BITS - WORD_BITS) : max(0, n - HEADER_BITS)]
        is_word = (word == in_word) | (has_looked & ~writes)
        # The frame's first bit passes through the adapter's header, and falls off its end.
        known = (1 << len(in_header)) - 1
        is_header = (header & known) == in_header
        is_strobes = ((strobes ^ pins.bits[:WORD_BYTES]) & known) == 0
        is_alike = forgetting | (is_header & is_word & is_strobes)
        for_each_count.append((count != n) | ((pins.header == in_header) & is_alike))

    with h.m.If(device.reset.over):
        h.lemma("place", (count <= _SPOILT) & (place == (count + WORD_BITS - HEADER_BITS)[:6]))
        h.lemma("fields", Cat(for_each_count).all())
        with h.m.If(~forgetting & (count < _SPOILT)):
            is_refused = has_looked & ~writable & ~put_off
            h.lemma("refused", (has_looked & ~writes) | (refused == is_refused))
            h.lemma("put_off_by_a_look", ~put_off | (has_looked & device.may_stall))
            if _pops(device):
                h.lemma("offered", ~device.core["bus.offered"] | (has_looked & ~writes))
            if device.may_stall:
                h.lemma("stalled", device.core["bus.stalled"] == put_off)
                h.lemma("no_stall_begins", ~has_looked | put_off | ~device.stall)
        if device.may_stall:
            h.lemma("erasing", device["windows.clearing"] | ~device["windows.eraser.erasing"])
