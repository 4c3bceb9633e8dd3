"""A wipe or a reset leaves every flip-flop in the Verilog as if no job had ever run."""

from dataclasses import replace

import cocotb

from xgcd.tb.peripheral.datasheet import OFFSETS, Command
from xgcd.tb.peripheral.device import START, WIPE
from xgcd.tb.peripheral.flip_flops import differences
from xgcd.tb.peripheral.gcd_device import GcdDevice
from xgcd.tb.peripheral.masters import Transfer


def short_request(device):
    """A fixed count if the core has one. More ``jobs`` make it longer."""
    request = device.requests.one(min(device.design.width, 3 * device.jobs))
    return replace(request, constant_time=device.design.has_mode, iterations=0)


@cocotb.test
async def at_every_cycle_of_a_job(dut):
    device = await GcdDevice.start(dut)
    _, clean = await device.wipe()
    request = replace(short_request(device), montgomery=device.design.has_montgomery)
    cycles, seen = (await device.run(request)).cycles, set()
    await device.wipe()
    for idle in range(cycles + device.moving + 2):
        inputs = device.writes(device.inputs(request) | {"interrupt": 1})
        seen.add(await device.assert_wiped(clean, [*inputs, START, replace(WIPE, idle=idle)]))
        if idle % 8 == 0:
            await device.run(short_request(device))
            await device.assert_wiped(clean)
    # A bus needs two or three cycles to follow a start with a wipe.
    assert seen >= set(range(2, cycles + 1)), f"no wipe at {set(range(2, cycles + 1)) - seen}"


@cocotb.test
async def after_any_job_and_with_any_other_command(dut):
    device = await GcdDevice.start(dut)
    first = await device.dump()
    _, clean = await device.wipe()
    others = [bits for bits in range(16) if bits & Command.WIPE]
    for command, request in zip(others, device.requests.mixed(), strict=False):
        await device.run(request)
        assert len(differences(device.storage(), clean)) > 5
        await device.assert_wiped(clean, [replace(WIPE, data=command)])
        assert await device.dump() == first


@cocotb.test
async def the_next_access_finds_it_complete(dut):
    device = await GcdDevice.start(dut)
    device.master.stalls = False
    request = device.requests.one()
    await device.run(request)
    assert await device.transfer([WIPE, Transfer(OFFSETS["b"])]) == [device.first_b % 2**32]
    await device.transfer([WIPE, *device.writes(device.inputs(request)), START])
    await device.finish(request)


@cocotb.test
async def from_any_state(dut):
    # This reaches the flip-flops that a job seldom leaves away from their first values.
    device = await GcdDevice.start(dut)
    _, clean = await device.wipe()
    for _ in range(16):
        await device.assert_wiped(clean, scramble=True)
    await device.run(device.requests.one())


@cocotb.test
async def one_cycle_of_reset_does_the_same(dut):
    device = await GcdDevice.start(dut)
    clean = device.storage()
    for _ in range(16):
        await device.reset(scramble=True)
        left = differences(device.storage(), clean)
        assert not left, f"a reset leaves {left}"
    await device.submit(short_request(device))
    await device.reset()
    assert not differences(device.storage(), clean)
    await device.run(device.requests.one())
