"""The squarer's peripheral: its map, its jobs against the golden model, its counts and its wipe."""

from dataclasses import replace

import cocotb
from cocotb.triggers import FallingEdge

from xgcd.model import Status
from xgcd.model.vdf.contract import VdfResult
from xgcd.rtl import make_engine
from xgcd.tb.peripheral.datasheet import ALL_ONES, OFFSETS, Cause, Command, StatusBits
from xgcd.tb.peripheral.device import START, WIPE
from xgcd.tb.peripheral.flip_flops import CYCLES
from xgcd.tb.peripheral.masters import Transfer
from xgcd.tb.peripheral.vdf_device import FORM, VdfDevice
from xgcd.tb.vdf.jobs import both_signs, good, malformed, stuck

FLAGGED = VdfResult(status=Status.BAD_OPERANDS, a=0, b=0, c=0, iterations=0)


def one(device, squarings, sign=1):
    return good(device.design, device.random, squarings, sign)


@cocotb.test
async def identity_and_first_values(dut):
    device = await VdfDevice.start(dut)
    await device.assert_first_values(
        id=0x58564446,
        capabilities=device.facts.NUMBER << 28 | device.debug << 23 | device.design.width,
        max_cycles=make_engine(device.design).max_cycles,
    )


@cocotb.test
async def other_addresses_fail_and_change_nothing(dut):
    device = await VdfDevice.start(dut)
    await device.run(one(device, 0))
    before = await device.dump()
    mapped = {at for name in device.sizes for at in device.addresses(name)}
    # The words after each register, and all that a GCD driver could try.
    strays = sorted({*(at + 4 for at in mapped), *OFFSETS.values()} - mapped)
    fixed = [at for name in (*FORM, "progress", "cycles") for at in device.addresses(name)]
    reads = [Transfer(at, fails=True) for at in strays]
    writes = [Transfer(at, ALL_ONES, fails=True) for at in strays + fixed]
    assert await device.transfer([*reads, *writes]) == [0] * len(reads)
    assert await device.dump() == before


@cocotb.test
async def results_are_the_models(dut):
    device = await VdfDevice.start(dut)
    for squarings in range(device.jobs + 1):
        pair = both_signs(device.design, device.random, squarings)
        assert {(await device.run(request)).b < 0 for request in pair} == {False, True}
    for request in malformed(one(device, 1)):
        assert await device.run(request) == FLAGGED
    # Without its high word, this T would be done before the form is stuck.
    assert (await device.run(stuck(device.design, 1, 1 << 63 | 1))).status is Status.NO_INVERSE


@cocotb.test
async def oversized_words_are_flagged(dut):
    device = await VdfDevice.start(dut)
    for sign in (1, -1):
        request = one(device, 0, sign)
        for name in ("discriminant", "a", "b"):
            spare = range(device.bits[name], 32 * device.sizes[name])
            # The lowest and highest spare bits, and all of them, which cut off leave a good job.
            for flipped in (spare[:1], spare[-1:], spare) if spare else ():
                value = getattr(request, name) ^ sum(1 << bit for bit in flipped)
                await device.submit(request, **{name: value})
                assert await device.outcome() == FLAGGED, f"{name} = {value:#x}"
        await device.run(request)


@cocotb.test
async def progress_shows_and_results_do_not(dut):
    device = await VdfDevice.start(dut)
    await device.run(one(device, 1))
    request, counts, cycles = one(device, 3), [], []
    await device.write(**device.inputs(request), interrupt=1)
    # The last job's count must not show, even to the very next transfer.
    device.master.stalls = False
    assert await device.transfer([START, Transfer(device.OFFSETS["progress"])]) == [0]
    for _ in range(400):
        irq = dut.irq.value
        seen = await device.read_many([*FORM, "progress", "cycles", "status"])
        if seen["status"] != StatusBits.BUSY:
            break
        assert not irq and not any(seen[name] for name in FORM)
        counts.append(seen["progress"])
        cycles.append(seen["cycles"])
        await device.idle(50)
    assert counts == sorted(counts) and {0, 1, 2} <= set(counts) <= {0, 1, 2, 3}
    assert cycles == sorted(set(cycles))
    await device.finish(request)
    assert dut.irq.value
    await device.write(command=Command.ACKNOWLEDGE)
    assert await device.read("status") == StatusBits.DONE and not dut.irq.value


@cocotb.test
async def writes_and_starts_do_not_disturb_a_job(dut):
    device = await VdfDevice.start(dut)
    request = one(device, 1)
    await device.submit(request)
    inputs = await device.read_many(device.inputs(request))
    await device.submit(one(device, 0), squarings=1 << 40)
    await device.finish(request, Cause.IGNORED_WRITE)
    assert await device.read_many(inputs) == inputs


@cocotb.test
async def cycles_count_past_32_bits(dut):
    device = await VdfDevice.start(dut)
    request, counter = one(device, 0), device.flip_flops.handles[CYCLES]
    await device.run(request)
    usual = await device.read("cycles")
    for leap in ((1 << 32) - usual + 1, (1 << 63) - usual + 1):
        await device.submit(request)
        await device.idle(10)
        await FallingEdge(device.clock)
        counter.value = int(counter.value) + leap
        await device.finish(request)
        assert await device.read("cycles") == usual + leap


@cocotb.test
async def a_wipe_aborts_a_job_and_clears_every_flip_flop(dut):
    device = await VdfDevice.start(dut)
    first = await device.dump()
    _, clean = await device.wipe()
    endless = device.inputs(replace(one(device, 2), iterations=(1 << 64) - 1)) | {"interrupt": 1}
    for idle in (0, *device.random.sample(range(1000), 2 * device.jobs)):
        await device.assert_wiped(clean, [*device.writes(endless), START, replace(WIPE, idle=idle)])
    for _ in range(4):
        await device.assert_wiped(clean, scramble=True)
    assert await device.dump() == first
    await device.run(one(device, 1))
