"""Once CLEARING falls after a wipe, no flip-flop or word of RAM tells of the last job.

The flip-flops include the registers of the RAMs' read ports.
"""

from dataclasses import replace

import cocotb
from cocotb.triggers import FallingEdge

from xgcd.model.poly.schedule import Schedule
from xgcd.rtl import Peripheral
from xgcd.tb.peripheral.bench_poly import RESULT
from xgcd.tb.peripheral.datasheet import OFFSETS, Command, StatusBits
from xgcd.tb.peripheral.device import START, WIPE
from xgcd.tb.peripheral.flip_flops import CLEARING, differences
from xgcd.tb.peripheral.masters import Transfer
from xgcd.tb.peripheral.poly_device import PolyDevice


class WatchedDevice(PolyDevice):
    """An inverter whose storage is all in view."""

    def __init__(self, dut):
        super().__init__(dut)
        self.master.stalls = False
        self.clearing_cycles = Peripheral(self.design).binding.clearing_cycles()
        self.wipe_cycles = self.clearing_cycles + 1
        self.words = Schedule.of(self.design).word_count
        assert self.clearing_cycles <= self.words + 10

    async def left_by_wipe(self):
        return await self.once_clear(1)

    async def once_clear(self, cycle):
        """The storage as CLEARING falls, which must be in the stated cycle. It is now ``cycle``."""
        for _ in range(cycle + 1, self.clearing_cycles):
            await FallingEdge(self.clock)
            assert self.flip_flops.handles[CLEARING].value, "the clearing is shorter than stated"
        await FallingEdge(self.clock)
        assert not self.flip_flops.handles[CLEARING].value, "the clearing is longer than stated"
        return self.storage()


@cocotb.test
async def at_every_cycle_of_a_job(dut):
    device = await WatchedDevice.start(dut)
    _, clean = await device.wipe()
    seen = set()
    for idle in range(device.cycles + 1):
        await device.begin()
        transfers = [*device.pushes(device.unit()), replace(WIPE, idle=idle)]
        seen.add(await device.assert_wiped(clean, transfers))
    # A bus needs two or three cycles to follow a word with a wipe.
    assert seen >= set(range(3, device.cycles + 1))


@cocotb.test
async def while_loading_unloading_or_clearing(dut):
    device = await WatchedDevice.start(dut)
    _, clean = await device.wipe()

    async def compute():
        await device.write(interrupt=1)
        await device.submit(device.unit())
        await device.wait()
        assert len(differences(clean, device.storage())) > 5
        assert not device.ram or any(device.storage()[at] != clean[at] for at in device.ram)

    for count in range(device.ring.degree):
        await device.begin()
        await device.assert_wiped(clean, [*device.pushes(device.unit())[:count], WIPE])
        await compute()
        await device.take(count)
        await device.assert_wiped(clean, [RESULT, WIPE])
    for idle in range(0, device.clearing_cycles, 3):
        await compute()
        both = replace(WIPE, data=Command.WIPE | Command.START, idle=idle)
        await device.assert_wiped(clean, [START, both])
    await device.run(device.unit())


@cocotb.test
async def from_any_state_by_a_wipe_or_a_reset(dut):
    device = await WatchedDevice.start(dut)
    _, clean = await device.wipe()
    # A row of one word has a second, to which only noise can write.
    clean = {at: bits for at, bits in clean.items() if not at.name.endswith(f"[{device.words}]")}
    inside = {*device.flip_flops.behind_the_adapter(), *device.ram}
    for _ in range(8):
        await device.assert_wiped(clean, scramble=True)
        await FallingEdge(device.clock)
        device.scramble()
        await device.master.reset()
        state = await device.once_clear(2)
        left = differences({at: clean[at] for at in inside & clean.keys()}, state)
        assert not left, f"a reset leaves {left}"
    await device.run(device.unit())


@cocotb.test
async def status_shows_when_it_is_over(dut):
    device = await WatchedDevice.start(dut)
    await device.submit(device.unit())
    await device.wait()
    polls = [Transfer(OFFSETS["status"])] * device.clearing_cycles
    shown = await device.transfer([WIPE, *polls])
    assert shown == sorted(shown, reverse=True) and set(shown) <= {StatusBits.CLEARING, 0}
    # A bus takes two or three cycles for a read, and up to six to turn from a write to one.
    assert (device.clearing_cycles - 6) // 3 <= shown.index(0) <= device.clearing_cycles // 2
