"""A flipped flip-flop leaves nothing but a report, and the sums are as the manual has them."""

from functools import reduce
from operator import xor

import cocotb
from cocotb.triggers import FallingEdge

from xgcd.model import Status
from xgcd.model.registers import split_words
from xgcd.tb.peripheral.call_device import RECEIPT, CallDevice, write_to
from xgcd.tb.peripheral.datasheet import (
    ALL_ONES,
    OFFSETS,
    Cause,
    Command,
    StatusBits,
    capabilities,
)
from xgcd.tb.peripheral.device import START, WIPE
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
    assert first["capabilities"] == capabilities(device.design, debug=device.debug, calls=True)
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
        flags = seen["error"] & (Cause.NO_INVERSE | Cause.BAD_OPERANDS) | 4
        assert seen["summary"] == flags | len(writes) % 16 << 4 | seen["cycles"] << 8
        for name in ("x", "gcd"):
            words = enumerate(split_words(seen.get(name, 0), device.sizes["x"]))
            assert seen[f"{name}_sum"] == reduce(xor, (turned(word, at) for at, word in words))


async def account_for(device, call, writes, error=0):
    """Sends ``writes``, and gives CALL_SUM their sum and the answers'. Returns the result."""
    await device.transfer([*writes, write_to("call_sum", sum(w.data for w in writes) & ALL_ONES)])
    words = await device.read_result(call)
    summary = await device.read("summary")
    await device.write(call_sum=sum(words) + summary + error & ALL_ONES)
    return words


def all_writes(device, call):
    return [*device.preamble(call), *call.pushes(call.request.a)]


@cocotb.test
async def a_seal_needs_the_sum_of_the_call(dut):
    device = await CallDevice.start(dut)
    first = await device.dump()
    for status in (Status.OK, Status.NO_INVERSE, Status.BAD_OPERANDS):
        call = device.call_with(status)
        await device.transfer([WIPE])  # A dump reads RESULT out of turn.
        await account_for(device, call, all_writes(device, call), 1 << device.random.randrange(32))
        assert await device.transfer([RECEIPT, WIPE]) == [0]
        words = await account_for(device, call, all_writes(device, call))
        device.check(call, words, await device.read("receipt"))
        assert await device.dump() == first


@cocotb.test
async def each_number_of_a_kept_modulus_has_its_own_sum(dut):
    device = await CallDevice.start(dut)
    call = device.call_with(Status.OK, keep=True)
    for writes in (all_writes(device, call), call.pushes(call.request.a)):
        words = await account_for(device, call, writes)
        device.check(call, words, await device.read("receipt"))


@cocotb.test
async def a_receipt_clears_the_mask_of_a_later_report(dut):
    device = await CallDevice.start(dut)
    for keep in (False, True):
        call = device.call_with(Status.OK, keep=keep)
        await device.write(interrupt=1)
        await account_for(device, call, all_writes(device, call))
        assert await device.read("receipt")
        await device.idle(2)
        await flip(device, next(at for at in device.flip_flops.handles if at.name == "b_word0"))
        assert (await device.read("error"), await device.read("b")) == (FAILED["error"], 0)
        assert dut.irq.value == 0
        await device.transfer([WIPE])
