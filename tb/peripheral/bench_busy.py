"""What the bus can see and do while a job runs."""

from dataclasses import replace

import cocotb

from xgcd.tb.peripheral.datasheet import (
    ALL_ONES,
    OFFSETS,
    RESULTS,
    SHOWN,
    Cause,
    Command,
    StatusBits,
)
from xgcd.tb.peripheral.device import START
from xgcd.tb.peripheral.gcd_device import GcdDevice
from xgcd.tb.peripheral.masters import Transfer


def long_request(device):
    """Full-width operands, in constant time if the core has it."""
    top = 1 << device.design.width - 1
    request = device.requests.one()
    request = replace(
        request, a=request.a | top, b=device.design.built_in_modulus or request.b | top
    )
    return replace(request, constant_time=device.design.has_mode, iterations=0)


async def while_busy(device, request, transfers):
    """Starts ``request`` and makes a transfer or two at once, while it surely still runs."""
    await device.write(**device.inputs(request))
    device.master.stalls = False
    *words, after = await device.transfer([START, *transfers, Transfer(OFFSETS["status"])])
    device.master.stalls = True
    assert after == StatusBits.BUSY, "the job is too short for this bench"
    return words


def locked(device):
    """The addresses that a running job keeps as they are."""
    names = ("config", "a", "b", "scale", "step_count", "owner", "debug_stop", "debug_select")
    return [at for name in names if name in device.sizes for at in device.addresses(name)]


@cocotb.test
async def a_running_job_shows_nothing(dut):
    device = await GcdDevice.start(dut)
    hidden = ("error", *RESULTS, *SHOWN)
    for name in filter(device.sizes.__contains__, hidden):
        request = long_request(device)
        assert await while_busy(device, request, [Transfer(OFFSETS[name])]) == [0]
        # To the job's end: a word counts if the job was still busy after it was read.
        for _ in range(device.oracle.max_cycles):
            address = device.random.choice(device.addresses(name))
            word, status = await device.transfer(map(Transfer, (address, OFFSETS["status"])))
            if status != StatusBits.BUSY:
                break
            assert word == 0, f"{name} shows {word:#x} while busy"
        await device.finish(request)


@cocotb.test
async def cycles_counts_the_clock(dut):
    device = await GcdDevice.start(dut)
    request, counts = long_request(device), []
    for idle in (1 + device.moving, 2 + device.moving, 4 + device.moving):
        await device.run(request)
        counts += await while_busy(device, request, [Transfer(OFFSETS["cycles"], idle=idle)])
        await device.finish(request)
    assert [count - counts[0] for count in counts] == [0, 1, 3]


@cocotb.test
async def each_locked_write_is_dropped_and_reported(dut):
    device = await GcdDevice.start(dut)
    meddling = [Transfer(at, ALL_ONES) for at in locked(device)]
    for write in [*meddling, START]:
        request = long_request(device)
        await while_busy(device, request, [write])
        await device.finish(request, besides=Cause.IGNORED_WRITE)
        expected = {"debug_stop": 0, "debug_select": 0, "owner": 0} | device.inputs(request)
        assert (await device.read_many(expected)).items() <= expected.items()
    await device.run(device.requests.one())


@cocotb.test
async def other_writes_are_not_reported(dut):
    device = await GcdDevice.start(dut)
    for write in (
        Transfer(OFFSETS["a"], ALL_ONES, strobes=0),
        Transfer(OFFSETS["x"], ALL_ONES, fails=True),
        Transfer(OFFSETS["command"], Command.ACKNOWLEDGE | Command.RESUME),
        Transfer(OFFSETS["interrupt"], 1),
    ):
        request = long_request(device)
        await while_busy(device, request, [write])
        await device.finish(request)
    assert await device.read("interrupt") == 1


@cocotb.test
async def random_writes_never_disturb_a_job(dut):
    device = await GcdDevice.start(dut)
    device.master.stalls = False
    random = device.random
    for _ in range(2 * device.jobs):
        request = long_request(device)
        cycles = (await device.run(request)).cycles
        writes = [
            Transfer(random.choice(locked(device)), random.getrandbits(32), random.randint(1, 15))
            for _ in range(cycles // 2)
        ]
        # A write may come after the job's end, when it harms nothing. A start may not, and no bus
        # takes more than three cycles for a transfer.
        for place in random.choices(range(cycles // 3 - 1), k=2):
            writes[place] = START
        await device.transfer([START, *writes])
        await device.finish(request, besides=Cause.IGNORED_WRITE)
        if device.debug:
            await device.write(debug_stop=0)
