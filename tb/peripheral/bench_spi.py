"""What is particular to SPI: transfers of the wrong length, resets within one, and the timing."""

from dataclasses import dataclass, replace

import cocotb
from cocotb.triggers import ClockCycles, FallingEdge, Timer

from xgcd.model import spi_protocol as protocol
from xgcd.model.spi_protocol import FRAME_BITS, SpiStatus, read_frame, write_frame
from xgcd.tb.peripheral.datasheet import ALL_ONES, OFFSETS
from xgcd.tb.peripheral.device import WIPE
from xgcd.tb.peripheral.flip_flops import differences
from xgcd.tb.peripheral.gcd_device import GcdDevice
from xgcd.tb.peripheral.masters.spi import SETTLING, SpiMaster, wrong_lengths

A = OFFSETS["a"]


@dataclass(frozen=True)
class HostTiming:
    """A host's times, in periods of the peripheral's clock. Each starts at its stated limit."""

    high: float = protocol.HALF_PERIOD_CLOCKS
    low: float = protocol.HALF_PERIOD_CLOCKS
    setup: float = protocol.SETUP_CLOCKS
    hold: float = protocol.HOLD_CLOCKS
    idle: float = protocol.IDLE_CLOCKS
    mosi_setup: float = protocol.MOSI_SETUP_CLOCKS
    mosi_hold: float = protocol.MOSI_HOLD_CLOCKS
    #: What the pads, the board and the host's own setup time take from MISO's way back.
    miso_delay: float = 0.999


async def rest(clocks):
    await Timer(round(SpiMaster.PERIOD_NS * clocks), "ns")


async def exchange(dut, frame, timing):
    """A host that gives no more than ``timing``. MOSI is wrong at all times that it may be.

    It returns what MISO showed at the earliest time that a host may look, and at the latest.
    """
    early = late = 0
    dut.spi_cs_n.value = 0
    for index, bit in enumerate(map(int, f"{int.from_bytes(frame):0{FRAME_BITS}b}")):
        dut.spi_mosi.value = 1 - bit
        await rest((timing.low if index else timing.setup) - timing.mosi_setup)
        dut.spi_mosi.value = bit
        await rest(timing.mosi_setup - timing.miso_delay)
        early = early << 1 | int(dut.spi_miso.value)
        await rest(timing.miso_delay)
        dut.spi_sck.value = 1
        await rest(timing.mosi_hold)
        dut.spi_mosi.value = 1 - bit
        await rest(timing.high - timing.mosi_hold)
        # A host that works its pins in software may look as late as this.
        late = late << 1 | int(dut.spi_miso.value)
        dut.spi_sck.value = 0
    await rest(timing.hold)
    dut.spi_cs_n.value = 1
    await rest(timing.idle)
    return early, late


async def round_trips(device, timing, count):
    """How many words come back as they were written. Each starts at another phase of the clock."""
    good = 0
    for step in range(count):
        await FallingEdge(device.clock)
        await rest(SETTLING + (step + 0.003) / count)
        word = device.random.getrandbits(32)
        answers = [
            await exchange(device.dut, frame, timing)
            for frame in (write_frame(A, word), read_frame(A))
        ]
        good += answers == [(each << 8 | SpiStatus.OK,) * 2 for each in (0, word)]
    return good


async def settled(device):
    await ClockCycles(device.clock, SETTLING)
    return device.storage()


@cocotb.test
async def a_transfer_of_any_other_length_changes_no_flip_flop(dut):
    device = await GcdDevice.start(dut)
    await device.run(device.requests.one())
    await device.write(a=0x12345678)
    before = await settled(device)
    # Wherever the first is cut, its last bits would pass for strobes.
    for frame in (write_frame(A, ALL_ONES)[:-1] + b"\xff", read_frame(A)):
        for value, bits in wrong_lengths(frame):
            await device.master.shift(value, bits)
            left = differences(before, await settled(device))
            assert not left, f"{bits} bits of {frame.hex()} change {left}"


@cocotb.test
async def a_select_without_a_clock_repeats_nothing(dut):
    device = await GcdDevice.start(dut)
    await device.run(device.requests.one())
    await device.write(a=1)
    before = await settled(device)
    for level in (0, 1):
        dut.spi_cs_n.value = level
        await ClockCycles(device.clock, SETTLING)
    assert not differences(before, await settled(device))


@cocotb.test
async def the_adapter_keeps_nothing_of_a_whole_transfer(dut):
    device = await GcdDevice.start(dut)
    first = await settled(device)
    adapter = {at: bits for at, bits in first.items() if at.path == ("bus",)}
    assert sum(map(len, adapter.values())) > 60
    for frame in (write_frame(A, ALL_ONES), read_frame(A), write_frame(OFFSETS["x"], ALL_ONES)):
        await device.master.exchange(frame)
        assert not differences(adapter, await settled(device))


@cocotb.test
async def a_wipe_leaves_nothing_of_a_job_or_its_interrupt(dut):
    device = await GcdDevice.start(dut)
    clean = await settled(device)
    await device.write(interrupt=1)
    await device.run(device.requests.one())
    assert dut.irq.value
    await device.transfer([WIPE])
    await device.until_clear()
    assert not differences(clean, await settled(device)) and not dut.irq.value


@cocotb.test
async def traffic_for_another_device_is_ignored(dut):
    device = await GcdDevice.start(dut)
    await device.write(a=ALL_ONES)
    before = await settled(device)
    # This read stops where MISO is high.
    await device.master.shift(int.from_bytes(read_frame(A)[:3]), 24)
    await rest(1.001)
    for bit in f"{int.from_bytes(write_frame(A, 0)):0{FRAME_BITS}b}":
        dut.spi_mosi.value = int(bit)
        for level in (1, 0):
            assert not dut.spi_miso.value
            await rest(protocol.HALF_PERIOD_CLOCKS)
            dut.spi_sck.value = level
    assert not differences(before, await settled(device))


@cocotb.test
async def a_reset_spoils_the_rest_of_a_transfer(dut):
    device = await GcdDevice.start(dut)
    clean, write = await settled(device), int.from_bytes(write_frame(A, ALL_ONES))

    async def reset_after(rises):
        await FallingEdge(dut.spi_cs_n)
        if rises:
            await ClockCycles(dut.spi_sck, rises)
        await ClockCycles(device.clock, device.random.randint(1, 3), FallingEdge)
        await device.master.reset()

    # In the last case, what follows the reset would be a whole write by itself.
    places = range(FRAME_BITS + 1) if device.jobs > 1 else (0, 14, 30, 55, 56)
    for rises, bits in [*((at, FRAME_BITS) for at in places), (8, 8 + FRAME_BITS)]:
        cocotb.start_soon(reset_after(rises))
        answer = await device.master.shift(write, bits)
        assert rises == FRAME_BITS or not answer & 1, "the host is not told"
        await device.until_clear()
        assert not differences(clean, await settled(device)), f"a reset after {rises} bits"
    await device.run(device.requests.one())


@cocotb.test
async def every_limit_at_once_works_at_any_phase(dut):
    device = await GcdDevice.start(dut)
    count = 4 * device.jobs
    # The second host's clock drifts through every phase within a transfer.
    for timing in (HostTiming(), HostTiming(high=4.013, low=4.018), HostTiming(high=23.7, low=9.1)):
        assert await round_trips(device, timing, count) == count, timing


@cocotb.test
async def well_past_a_limit_it_fails(dut):
    device = await GcdDevice.start(dut)
    for change in (
        {"low": 3.5},  # MISO is late.
        {"low": 2.5, "miso_delay": 0.001},  # It is, even with ideal wires.
        {"high": 0.6, "mosi_hold": 0.5},  # A pulse falls between two samples.
        {"idle": 0.5},  # So does the select's, and two transfers make one that is too long.
        {"mosi_hold": 0.5},
    ):
        assert await round_trips(device, replace(HostTiming(), **change), 4) < 4, change
    assert await round_trips(device, HostTiming(), 1)
