"""A flipped flip-flop leaves nothing but a report, and the sums are as the manual has them."""

from functools import reduce
from operator import xor

import cocotb
from cocotb.triggers import FallingEdge

from xgcd.model.registers import split_words
from xgcd.tb.peripheral.datasheet import (
    ALL_ONES,
    OFFSETS,
    Cause,
    Command,
    StatusBits,
    capabilities,
)
from xgcd.tb.peripheral.device import START
from xgcd.tb.peripheral.flip_flops import differences
from xgcd.tb.peripheral.gcd_device import GcdDevice
from xgcd.tb.peripheral.masters import Transfer

FAILED = {
    "status": StatusBits.DONE | StatusBits.INTERRUPT,
    "error": Cause.FAULT | Cause.NOT_CONVERGED,
}


async def flip(device, location):
    """Flips one of its bits, and waits for the wipe."""
    await FallingEdge(device.clock)
    handle = device.flip_flops.handles[location]
    handle.value = int(handle.value) ^ 1 << device.random.randrange(len(handle))
    await device.idle(3)


def turned(word, places):
    return (word << places | word >> 32 - places) & ALL_ONES


@cocotb.test
async def a_flip_in_any_register_leaves_only_a_report(dut):
    device = await GcdDevice.start(dut)
    clean, first = device.storage(), await device.dump()
    assert first["capabilities"] == capabilities(device.design, debug=device.debug, calls=False)
    for location in device.flip_flops.handles:
        enabled = device.random.getrandbits(1)
        await device.submit(device.requests.one(), interrupt=enabled)
        await device.idle(device.random.randint(4, 2 * device.design.width))
        await flip(device, location)
        left = differences(device.storage(), clean)
        assert all(".fault." in name for name in left), f"a flip in {location} leaves {left}"
        assert dut.irq.value == enabled, location
        assert await device.dump() == first | FAILED, location
        await device.write(command=Command.WIPE)
        assert await device.dump() == first, location


@cocotb.test
async def no_job_runs_until_a_wipe(dut):
    device = await GcdDevice.start(dut)
    first = await device.dump()
    await flip(device, next(at for at in device.flip_flops.handles if at.name == "a_word0"))
    for enabled in (1, 0, 1):
        await device.write(command=Command.ACKNOWLEDGE)
        assert (await device.read("status"), dut.irq.value) == (StatusBits.DONE, 0)
        await device.submit(device.requests.one(), interrupt=enabled)
        assert (await device.dump(), dut.irq.value) == (first | FAILED, enabled)
    await device.transfer([Transfer(OFFSETS["x"], 0, fails=True)])
    await device.write(command=Command.WIPE)
    await device.run(device.requests.one())


@cocotb.test
async def the_sums(dut):
    device = await GcdDevice.start(dut)
    for request in device.requests.mixed():
        await device.write(command=Command.WIPE)
        partial = Transfer(OFFSETS["interrupt"], 0, strobes=device.random.randint(1, 15))
        writes = [partial, *device.writes(device.inputs(request)), START]
        others = [Transfer(OFFSETS["command"], Command.ACKNOWLEDGE), Transfer(OFFSETS["a"], 1, 0)]
        await device.transfer([*others, *writes])
        await device.finish(request)

        total, seen = 0, await device.dump()
        for write in writes:
            total = turned(total, 1) ^ write.data ^ write.address ^ (15 ^ write.strobes) << 28
        assert seen["write_sum"] == total
        flags = seen["error"] & Cause.NO_INVERSE | 2
        assert seen["summary"] == flags | len(writes) % 16 << 4 | seen["cycles"] << 8
        for name in ("x", "gcd"):
            words = enumerate(split_words(seen.get(name, 0), device.sizes["x"]))
            assert seen[f"{name}_sum"] == reduce(xor, (turned(word, at) for at, word in words))
