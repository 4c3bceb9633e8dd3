"""What is particular to windows that lie in RAM."""

from dataclasses import replace

import cocotb

from xgcd.model import Status
from xgcd.tb.peripheral.datasheet import OFFSETS, StatusBits
from xgcd.tb.peripheral.device import START, WIPE
from xgcd.tb.peripheral.gcd_device import GcdDevice
from xgcd.tb.peripheral.masters import Transfer


def invertible(device, bits=0):
    """A request whose inverse fills most of its width."""
    requests = (device.requests.one(bits) for _ in range(1000))
    least = 2 ** ((bits or device.design.width) - 3)
    return next(request for request in requests if device.design.model(request).x >= least)


@cocotb.test
async def reads_of_the_operands_do_not_disturb_their_way_to_the_engine(dut):
    device = await GcdDevice.start(dut)
    device.master.stalls = False
    for idle in range(5):
        request = invertible(device)
        writes = device.writes(device.inputs(request))
        reads = [Transfer(each.address, idle=idle % 3) for each in 3 * writes]
        reads[0] = replace(reads[0], idle=idle)
        assert await device.transfer([*writes, START, *reads]) == [each.data for each in 3 * writes]
        await device.finish(request)


@cocotb.test
async def a_narrow_job_replaces_all_of_a_wide_result(dut):
    device = await GcdDevice.start(dut)
    await device.run(invertible(device))
    await device.run(invertible(device, 5))


@cocotb.test
async def words_that_were_never_written_are_zeros(dut):
    device = await GcdDevice.start(dut)
    await device.run(invertible(device))
    request = replace(invertible(device, 7), operand_bits=0, scale=1)
    words = [Transfer(OFFSETS[name], getattr(request, name)) for name in "ab"]
    await device.transfer([WIPE, *words, START])
    assert (await device.finish(request)).result.status is Status.OK


@cocotb.test
async def a_start_waits_for_the_clearing(dut):
    device = await GcdDevice.start(dut)
    await device.run(invertible(device))
    device.master.stalls = False
    await device.transfer([WIPE, START])
    await device.until_clear()
    await device.finish(replace(device.requests.one(), a=0, b=0, scale=1))


@cocotb.test
async def status_shows_a_clearing_as_long_as_what_was_written(dut):
    device = await GcdDevice.start(dut)
    device.master.stalls = False
    polls, lengths = [Transfer(OFFSETS["status"])] * device.master.waits, []
    for address in device.addresses("b"):
        shown = await device.transfer([Transfer(address, 1), WIPE, *polls])
        assert shown == sorted(shown, reverse=True) and set(shown) <= {StatusBits.CLEARING, 0}
        lengths.append(shown.index(0))
    assert lengths == sorted(set(lengths)) and lengths[-1]
