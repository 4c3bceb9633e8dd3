"""The peripheral on SPI."""

from typing import ClassVar

from amaranth.hdl import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ....model import spi_protocol as protocol
from ....model.registers import ADDRESS_BITS, WORD_BITS, WORD_BYTES
from ....model.spi_protocol import FRAME_BITS, FRAME_BYTES, HEADER_BITS, STATUS_BITS, SpiStatus
from ...lib.logic import keep_apart, majority, one_hot, wire
from ...lib.parity import SYNCHRONISER
from ..voting import COPIES
from .adapter import Adapter

# `place` counts the rises of SCK, modulo 64. It starts where its top bit marks the word's bits, and
# so the status byte has the places 0 to 7.
_PLACES = 2 * WORD_BITS
_FIRST = WORD_BITS - HEADER_BITS
# The first of the address's two ignored bits. They give the registers the time to answer.
_ADDRESSED = WORD_BITS - 2
_WHOLE = (_FIRST + FRAME_BITS) % _PLACES
# A bit too many leads here, and so does a reset. Only the select's rise leads away.
_SPOILT = _WHOLE + 1

_NOTES = f"""\
A transfer is {FRAME_BYTES} bytes in mode 0, highest bit first. Any other length does nothing.
  MOSI: the byte offset, plus {protocol.WRITE:#x} to write (2 bytes), the word (4), the strobes (1).
  MISO: zeros (2 bytes), the word that is read (4), the status (1).
  Status: 0x{SpiStatus.OK:X} done, 0x{SpiStatus.AGAIN:X} send again, 0x{SpiStatus.ERROR:X} error.
The least times, in clock periods:
  spi_sck: {protocol.HALF_PERIOD_CLOCKS} high, and {protocol.HALF_PERIOD_CLOCKS} low.
  spi_cs_n: {protocol.SETUP_CLOCKS} setup, {protocol.HOLD_CLOCKS} hold, {protocol.IDLE_CLOCKS} high.
"""


class Spi(Adapter):
    """An SPI target in mode 0, with one word in each transfer. It samples its pins with the clock.

    Once it has the address it looks at the register, which changes nothing. It acts only when the
    select rises after exactly 56 bits, and then forgets the transfer.

    Ports:
        spi_sck: The serial clock, low at rest. It and the other two inputs are synchronised here.
        spi_cs_n: The select, low throughout a transfer.
        spi_mosi: The host's bits, taken as ``spi_sck`` rises.
        spi_miso: The answer's bits, which change after ``spi_sck`` falls. It is 0 outside the
            answer, and never floats.
    """

    TITLE = "SPI"
    CLOCK, RESET, RESET_LEVEL = "clk", "rst", 1
    LOW_RESET = "rst_n"
    TENTATIVE = True
    PORTS: ClassVar = {
        "spi_sck": In(1),
        "spi_cs_n": In(1),
        "spi_mosi": In(1),
        "spi_miso": Out(1),
    }
    NOTES = _NOTES

    def translate(self, m: Module, bus: wiring.PureInterface) -> None:
        # A reset makes the select seem low, so only its real rise prepares for a transfer.
        synchronised = _outvoted if self.self_check else _synchronised
        sck = synchronised(m, "sck", self.spi_sck)
        deselected = synchronised(m, "cs_n", self.spi_cs_n)
        mosi = synchronised(m, "mosi", self.spi_mosi)
        last_sck, forgetting = Signal(name="last_sck"), Signal(name="forgetting")
        m.d.sync += [last_sck.eq(sck), forgetting.eq(deselected)]
        rises = wire(m, "sck_rises", sck & ~last_sck & ~deselected)

        place = Signal(range(_PLACES), init=_SPOILT)
        with m.If(deselected):
            m.d.sync += place.eq(_FIRST)
        with m.Elif(rises & (place != _SPOILT)):
            m.d.sync += place.eq(place + 1)

        # Each field is a shift register. A read's word leaves by the one that a write's enters.
        header = Signal(1 + ADDRESS_BITS - 2)  # Whether to write, and which word.
        word = Signal(WORD_BITS)
        strobes = Signal(WORD_BYTES)
        in_word = place[-1]
        with m.If(rises):
            m.d.sync += strobes.eq(Cat(mosi, strobes))
            with m.If((place >= _FIRST) & (place < _ADDRESSED)):
                m.d.sync += header.eq(Cat(mosi, header))
        m.d.sync += word.eq(Mux(rises & in_word, Cat(mosi, word[:-1]), word) | bus.read_data)
        m.d.comb += [
            bus.address.eq(Cat(Const(0, 2), header[:-1])),
            bus.write_data.eq(word),
            bus.strobes.eq(strobes),
        ]

        looks = wire(m, "looks", rises & (place == _ADDRESSED))
        ends = wire(m, "ends", deselected & (place == _WHOLE))
        status, flags = self._access(m, bus, writes=header[-1], looks=looks, ends=ends)

        status_bit = one_hot((place == at, status[-1 - at]) for at in range(STATUS_BITS))
        with m.If(deselected):
            m.d.sync += self.spi_miso.eq(0)
        with m.Elif(last_sck & ~sck):
            m.d.sync += self.spi_miso.eq(Mux(in_word, word[-1], status_bit))

        # This is the cycle in which a whole transfer acts, so it is the last that needs them.
        with m.If(forgetting):
            m.d.sync += [each.eq(0) for each in (header, word, strobes, *flags)]

    def _access(
        self, m: Module, bus: wiring.PureInterface, *, writes: Value, looks: Value, ends: Value
    ) -> tuple[Value, list[Signal]]:
        """Settles the answer when it ``looks``, and keeps its promise when the transfer ``ends``.

        Only a write or a reset begins a stall, so none can begin between the two.

        Returns:
            The status byte, and the flip-flops that remember the answer.
        """
        peripheral, refused = self.peripheral, Signal(name="refused")
        flags, stalls, stalled = [refused], Const(0, 1), Const(0, 1)
        if peripheral.may_stall:
            stalls, stalled = bus.stall, Signal(name="stalled")
            flags.append(stalled)
            with m.If(looks):
                m.d.sync += stalled.eq(stalls)

        if self.self_check:
            # A flip could make any write a wipe, which would clear the report of that very flip.
            upset = Signal(name="had_upset")
            flags.append(upset)
            m.d.sync += upset.eq(upset | peripheral.outer_alarm)
            ends &= ~upset & ~peripheral.outer_alarm

        asks = looks & ~stalls
        m.d.sync += [
            bus.read.eq(asks & ~writes),
            refused.eq(refused | bus.error | (asks & writes & ~peripheral.writable)),
            bus.write.eq(ends & writes & ~refused & ~stalled),
        ]
        if valid := peripheral.popped_valid:
            # A word that turns up after the look has not been sent, and must stay.
            offered = Signal()
            flags.append(offered)
            m.d.sync += [
                offered.eq(offered | bus.read_data[valid.offset]),
                peripheral.pop.eq(ends & offered),
            ]
        status = SpiStatus.OK | Mux(refused, SpiStatus.ERROR, 0) | Mux(stalled, SpiStatus.AGAIN, 0)
        return wire(m, "status", status), flags


def _stages(m: Module, name: str, pin: Value) -> tuple[Signal, Signal]:
    """Two flip-flops that take ``pin`` in turn, and that a reset clears."""
    first, second = Signal(name=f"{name}_metastable"), Signal(name=name)
    m.d.sync += [first.eq(pin), second.eq(first)]
    for stage in (first, second):
        stage.attrs[SYNCHRONISER] = "true"  # Vivado then places the two side by side.
    return first, second


def _synchronised(m: Module, name: str, pin: Value) -> Signal:
    """``pin`` after those."""
    return _stages(m, name, pin)[-1]


def _outvoted(m: Module, name: str, pin: Value) -> Signal:
    """The same by a vote of three. They may see an edge a cycle apart, so none raises an alarm."""
    chains = [_stages(m, f"{name}{index}", pin) for index in range(COPIES)]
    for stage in (stage for chain in chains for stage in chain):
        keep_apart(stage)
    return wire(m, name, majority([chain[-1] for chain in chains]))
