"""Transfers through cocotbext-spi."""

import warnings
from collections.abc import Sequence
from fractions import Fraction
from random import Random
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

import cocotb.clock
from cocotb.triggers import ClockCycles, Timer

from ....model import spi_protocol as protocol
from ....model.spi_protocol import FRAME_BITS, SpiStatus
from .master import Master, Transfer

# The library's last release is for cocotb 1, and needs two things that cocotb 2 has dropped: this
# base class, and a value's `integer`. With those put back, its own code runs unchanged.


class _BaseClock:
    def __init__(self, signal: Any) -> None:
        self.signal = signal


class _OldStylePin:
    def __init__(self, pin: Any) -> None:
        self._pin = pin

    @property
    def value(self) -> SimpleNamespace:
        return SimpleNamespace(integer=int(self._pin.value))


with patch.object(cocotb.clock, "BaseClock", _BaseClock, create=True):
    from cocotbext import spi

#: The most cycles from the select's rise until a write shows, even one that wipes.
SETTLING = 6


class SpiMaster(Master):
    """It clocks at the limit, at any phase of the peripheral's clock.

    Attributes:
        repeats: How many transfers it has had to send again.
    """

    CLOCK, RESET, RESET_LEVEL = "clk", "rst", 1
    PATIENCE = 4 * FRAME_BITS * protocol.CLOCKS_PER_BIT
    CALLS = False
    # The simulator counts whole nanoseconds, and the pins must move between the clock's edges.
    PERIOD_NS = 1000

    def __init__(self, dut: Any, random: Random, waits: int = 0) -> None:
        super().__init__(dut, random, waits)
        warnings.filterwarnings("ignore", category=DeprecationWarning, module="cocotbext.spi")
        self.repeats = 0
        self._config = spi.SpiConfig(
            sclk_freq=Fraction(10**9, protocol.CLOCKS_PER_BIT * self.PERIOD_NS),
            frame_spacing_ns=protocol.IDLE_CLOCKS * self.PERIOD_NS,
        )
        pins = spi.SpiBus.from_prefix(dut, "spi", sclk_name="sck", cs_name="cs_n")
        pins.miso = _OldStylePin(pins.miso)
        self._host = spi.SpiMaster(pins, self._config)

    async def reset(self) -> None:
        await super().reset()
        await ClockCycles(self.clock, SETTLING)

    async def shift(self, value: int, bits: int) -> int:
        """Sends any number of bits under one select, with no pause. Returns those that came."""
        (answer,) = await self._send([value], bits)
        return answer

    async def exchange(self, frame: bytes) -> bytes:
        """Sends bytes under one select. With ``stalls``, the clock may rest between them."""
        if self.stalls and self.random.getrandbits(1):
            return bytes(await self._send(frame, 8))
        return (await self.shift(int.from_bytes(frame), 8 * len(frame))).to_bytes(len(frame))

    async def _send(self, words: Sequence[int], bits: int) -> list[int]:
        if self.stalls:
            await Timer(self.random.randint(1, self.PERIOD_NS), "ns")
        self._config.word_width = bits
        await self._host.write(words, burst=True)
        return list(self._host.read_nowait())

    async def _answer(self, transfer: Transfer) -> tuple[SpiStatus, int]:
        while True:
            status, word = protocol.decode(await self.exchange(frame(transfer)))
            if status is not SpiStatus.AGAIN:
                return status, word
            assert self.waits and not word
            self.repeats += 1

    async def _run(self, transfers: Sequence[Transfer]) -> list[int]:
        words = []
        for transfer in transfers:
            if transfer.idle:
                await ClockCycles(self.clock, transfer.idle)
            status, word = await self._answer(transfer)
            assert status is (SpiStatus.ERROR if transfer.fails else SpiStatus.OK), transfer
            if transfer.data is None:
                words.append(word)
            else:
                assert not word, "MISO is not silent during a write's word"
        await ClockCycles(self.clock, SETTLING)
        return words


def frame(transfer: Transfer) -> bytes:
    """What goes out on MOSI."""
    if transfer.data is None:
        return protocol.read_frame(transfer.address)
    return protocol.write_frame(transfer.address, transfer.data, transfer.strobes)


def wrong_lengths(whole: bytes) -> list[tuple[int, int]]:
    """A frame that is cut after each bit, or runs on into a copy of itself, as values and lengths.

    In the last, the copy begins where a counter of six bits would have come round.
    """
    twice = int.from_bytes(2 * whole)
    lengths = (*range(1, FRAME_BITS), *(FRAME_BITS + more for more in (1, 2, 8, FRAME_BITS)))
    spaced = int.from_bytes(whole.ljust(8, b"\0") + whole), 64 + FRAME_BITS
    return [*((twice >> 2 * FRAME_BITS - bits, bits) for bits in lengths), spaced]
