"""The polynomial inverter's peripheral: its map, its jobs against FLINT, and their misuse."""

from dataclasses import replace

import cocotb
from cocotb.triggers import RisingEdge

from xgcd.model import Status
from xgcd.tb.peripheral.datasheet import ALL_ONES, OFFSETS, Cause, Command, StatusBits
from xgcd.tb.peripheral.device import START
from xgcd.tb.peripheral.flip_flops import CYCLES
from xgcd.tb.peripheral.masters import Transfer
from xgcd.tb.peripheral.poly_device import PolyDevice, PolyStatusBits
from xgcd.tb.poly.jobs import operands

RESULT = Transfer(PolyDevice.OFFSETS["result"])


@cocotb.test
async def identity_and_first_values(dut):
    device = await PolyDevice.start(dut)
    ring, (constant, linear, *rest) = device.ring, device.ring.modulus
    await device.cleared()
    await device.assert_first_values(
        id=0x58504C59,
        capabilities=device.facts.NUMBER << 28 | ring.degree,
        max_cycles=device.cycles,
        ring=device.design.lanes << 16 | ring.prime,
        modulus=(sum(rest) > 1) << 31 | linear << 16 | constant,
    )


@cocotb.test
async def other_accesses_move_no_coefficient(dut):
    device = await PolyDevice.start(dut)
    mapped = set(device.OFFSETS.values())
    strays = {*(at + 4 for at in mapped), *OFFSETS.values(), 0x1048, 0x204C} - mapped
    fixed = mapped - {device.OFFSETS[name] for name in ("command", "interrupt", "operand")}
    harmless = [
        *(Transfer(at, fails=True) for at in sorted(strays)),
        *(Transfer(at, ALL_ONES, fails=True) for at in sorted(strays | fixed)),
        Transfer(device.OFFSETS["operand"]),
        Transfer(device.OFFSETS["operand"], ALL_ONES, strobes=0),
    ]
    operand = device.unit()
    first, *others = device.pushes(operand)
    await device.begin()
    assert not any(await device.transfer([first, *harmless, RESULT, *others]))
    await device.wait()
    assert not any(await device.transfer(harmless))
    await device.finish(operand)


@cocotb.test
async def results_are_flints(dut):
    device = await PolyDevice.start(dut)
    seen = set()
    for operand in operands(device.ring, device.random, device.jobs):
        device.master.stalls = not device.master.stalls
        seen.add(await device.run(operand))
    assert seen >= {Status.OK, Status.NO_INVERSE}


@cocotb.test
async def unfit_words_are_flagged(dut):
    device = await PolyDevice.start(dut)
    p, random = device.ring.degree, device.random
    bits = sorted({device.ring.bits, 16, 31, random.randrange(device.ring.bits, 32)})
    flaws = [*((1 << bit, 0b1111) for bit in bits), *((0, 0b1111 ^ 1 << n) for n in range(4))]
    for index, (excess, strobes) in enumerate(flaws):
        pushes = device.pushes(device.unit())
        at = (0, p - 1, random.randrange(p))[index % 3]
        pushes[at] = replace(pushes[at], data=pushes[at].data | excess, strobes=strobes)
        await device.begin()
        await device.transfer(pushes)
        assert await device.outcome() == (Status.BAD_OPERANDS, [0] * p)
    await device.run(device.unit())


@cocotb.test
async def a_word_without_ready_is_dropped_and_reported(dut):
    device = await PolyDevice.start(dut)
    device.master.stalls = False
    operand, (stray,) = device.unit(), device.pushes([ALL_ONES])
    await device.cleared()
    await device.transfer([stray])
    assert await device.read_many(["status", "error"]) == {
        "status": 0,
        "error": Cause.IGNORED_WRITE,
    }
    await device.run(operand)

    for idle in (0, device.cycles):
        await device.begin()
        await device.transfer([*device.pushes(operand), replace(stray, idle=idle)])
        await device.finish(operand, Cause.IGNORED_WRITE)

    # At any distance from the start, a word is either taken or reported.
    first, *others = device.pushes(operand)
    for idle in range(2 * device.ring.degree + 12):
        await device.transfer([START, replace(first, idle=idle)])
        await device.cleared()
        error = await device.read("error")
        await device.transfer([*[first] * bool(error), *others])
        await device.finish(operand, error & Cause.IGNORED_WRITE)
        if not error:
            return
    raise AssertionError("the word is never taken")


@cocotb.test
async def a_start_drops_a_job_that_is_half_loaded_or_half_read(dut):
    device = await PolyDevice.start(dut)
    device.master.stalls = False
    p = device.ring.degree

    async def start_after(transfers):
        operand = device.unit()
        assert (await device.transfer([*transfers, START, RESULT]))[-1] == 0
        assert await device.cleared() == StatusBits.BUSY | PolyStatusBits.READY
        assert await device.read_many(["error", "cycles"]) == {"error": 0, "cycles": 0}
        await device.transfer(device.pushes(operand))
        await device.finish(operand)

    await start_after([START])
    for count in range(p):
        await device.begin()
        await start_after(device.pushes([ALL_ONES if count % 2 else 1] * count))
        await device.submit(device.unit())
        await device.wait()
        await device.take(count)
        await start_after([RESULT])


@cocotb.test
async def a_running_job_shows_nothing_and_ignores_a_start(dut):
    device = await PolyDevice.start(dut)
    device.master.stalls = False
    operand = device.unit()
    await device.begin()
    await device.transfer([*device.pushes(operand), START])
    await device.finish(operand, Cause.IGNORED_WRITE)

    # One of these reads comes in the cycle in which the engine first offers a coefficient.
    for idle in range(max(device.cycles - 8, 0), device.cycles):
        await device.begin()
        (early,) = await device.transfer([*device.pushes(operand), replace(RESULT, idle=idle)])
        if not early:
            await device.finish(operand)
        assert not early or idle > device.cycles - 8


@cocotb.test
async def the_interrupt_tells_of_the_result(dut):
    device = await PolyDevice.start(dut)
    operand = device.unit()

    async def cycles_at_the_interrupt():
        await RisingEdge(dut.irq)
        await device.idle(1)
        return int(device.flip_flops.handles[CYCLES].value)

    await device.write(interrupt=1)
    watcher = cocotb.start_soon(cycles_at_the_interrupt())
    await device.submit(operand)
    await device.wait()
    assert watcher.result() == device.cycles and dut.irq.value
    await device.write(command=Command.ACKNOWLEDGE)
    assert await device.read("status") == StatusBits.DONE and not dut.irq.value
    await device.finish(operand)

    await device.run(operand)
    assert dut.irq.value
    await device.begin()
    assert not dut.irq.value
