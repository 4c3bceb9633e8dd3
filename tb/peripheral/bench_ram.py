"""What is particular to windows that lie in RAM."""

from dataclasses import replace

import cocotb
from cocotb.triggers import FallingEdge, RisingEdge

from xgcd.model import Status
from xgcd.tb.peripheral.datasheet import OFFSETS, StatusBits
from xgcd.tb.peripheral.device import START, WIPE
from xgcd.tb.peripheral.flip_flops import CYCLES
from xgcd.tb.peripheral.gcd_device import GcdDevice
from xgcd.tb.peripheral.masters import Transfer


def invertible(device, bits=0):
    """A request whose inverse fills most of its width."""
    requests = (device.requests.one(bits) for _ in range(1000))
    least = 2 ** ((bits or device.design.width) - 3)
    return next(request for request in requests if device.design.model(request).x >= least)


async def cycles_busy(device):
    """How long the next job takes, from its start to its end."""
    starting, running = (
        device.flip_flops.handles[CYCLES._replace(name=name)] for name in ("starting", "running")
    )
    await RisingEdge(starting)
    cycles = 0
    while starting.value or running.value:
        await FallingEdge(device.clock)
        cycles += 1
    return cycles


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
    """The lowest words are erased last, and alone they would make a good job."""
    device = await GcdDevice.start(dut)
    device.master.stalls = False
    for idle in range(device.master.waits):
        await device.run(invertible(device, 7))
        await device.transfer([WIPE, replace(START, idle=idle)])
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


@cocotb.test
async def max_cycles_covers_a_job_from_its_start(dut):
    """The start meets a clearing, or else reads that take every other cycle of the RAM."""
    device = await GcdDevice.start(dut)
    device.master.stalls = False
    most, request = await device.read("max_cycles"), invertible(device)
    reads = [Transfer(OFFSETS["a"])] * 4 * device.sizes["a"]
    for before, after in (([WIPE], []), ([], reads)):
        await device.run(request)
        busy = cocotb.start_soon(cycles_busy(device))
        await device.transfer([*before, START, *after])
        assert device.oracle.max_cycles < await busy <= most
