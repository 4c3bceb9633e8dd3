"""The level interrupt, its mask and its acknowledgement."""

import cocotb
from cocotb.triggers import RisingEdge

from xgcd.tb.peripheral.datasheet import MONTGOMERY, OFFSETS, Command, StatusBits
from xgcd.tb.peripheral.gcd_device import GcdDevice
from xgcd.tb.peripheral.masters import Transfer

PENDING = StatusBits.DONE | StatusBits.INTERRUPT


def count_rises(dut):
    """A list that grows at each rising edge of ``irq``."""
    rises = []

    async def watch():
        while True:
            rises.append(await RisingEdge(dut.irq))

    cocotb.start_soon(watch())
    return rises


async def state(device):
    return await device.read("status"), bool(device.dut.irq.value)


@cocotb.test
async def it_holds_from_the_end_of_a_job_until_acknowledged(dut):
    device = await GcdDevice.start(dut)
    rises, request = count_rises(dut), device.requests.one()
    await device.submit(request, interrupt=1)
    await device.idle(device.oracle.max_cycles + device.moving + 2)
    assert await state(device) == (PENDING, True)
    run = await device.finish(request)
    await device.dump()
    assert await state(device) == (PENDING, True)

    await device.write(command=Command.ACKNOWLEDGE)
    assert await state(device) == (StatusBits.DONE, False)
    assert await device.finish(request) == run
    assert len(rises) == 1


@cocotb.test
async def the_mask_hides_it_but_keeps_it(dut):
    device = await GcdDevice.start(dut)
    rises = count_rises(dut)
    await device.run(device.requests.one())
    assert not rises
    for enable in (0, 1, 0, 1):
        await device.write(interrupt=enable)
        assert await state(device) == (PENDING, enable)


@cocotb.test
async def a_start_or_a_wipe_drops_it(dut):
    device = await GcdDevice.start(dut)
    rises, request = count_rises(dut), device.requests.one()
    await device.write(interrupt=1)
    for _ in range(2):
        await device.run(request)
    assert len(rises) == 2
    await device.write(command=Command.WIPE)
    await device.until_clear()
    assert await state(device) == (0, False)


@cocotb.test
async def it_rises_as_the_job_ends_and_no_earlier_acknowledgement_loses_it(dut):
    device = await GcdDevice.start(dut)
    rises, request = count_rises(dut), device.requests.one(4)
    cycles = (await device.run(request)).cycles
    await device.write(command=Command.ACKNOWLEDGE, interrupt=1)
    device.master.stalls = False
    start, kept = Transfer(OFFSETS["command"], Command.START), []
    idles = range(max(1, cycles - 8), cycles + device.moving + 3)
    for idle in idles:
        await device.transfer([start, Transfer(start.address, Command.ACKNOWLEDGE, idle=idle)])
        kept.append(await device.wait() == PENDING)
    # Even an acknowledgement in the job's last cycle leaves that job its rise.
    assert len(rises) == len(idles)
    assert kept == sorted(kept, reverse=True)
    assert set(kept) == {True, False}


@cocotb.test
async def a_wipe_overrides_a_start_that_would_raise_it(dut):
    device = await GcdDevice.start(dut)
    rises = count_rises(dut)
    # Most cores refuse this at once, in the cycle before the wipe.
    await device.write(interrupt=1, config=MONTGOMERY, command=Command.WIPE | Command.START)
    await device.idle(device.oracle.max_cycles + device.moving + 2)
    assert await state(device) == (0, False)
    assert not rises
