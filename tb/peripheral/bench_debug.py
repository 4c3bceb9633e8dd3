"""Pausing a job, reading the loop's numbers, and going on."""

from dataclasses import replace

import cocotb

from xgcd.tb.peripheral.datasheet import RESULTS, SHOWN, Cause, Command, StatusBits
from xgcd.tb.peripheral.flip_flops import differences
from xgcd.tb.peripheral.gcd_device import GcdDevice

PAUSED = StatusBits.BUSY | StatusBits.PAUSED | StatusBits.INTERRUPT


def names(device):
    """The loop's numbers that this core has, in the order of DEBUG_SELECT."""
    return list(device.facts.loop_numbers(device.design))


async def assert_paused_at(device, cycle):
    assert await device.wait() == PAUSED
    assert await device.read("cycles") == cycle


async def go_to(device, cycle):
    await device.write(debug_stop=cycle, command=Command.RESUME)


async def follow(device, request, most):
    """Checks the job's first and last pauses against the model, and ``most`` between them."""
    unpaused = await device.run(request)
    expected = device.facts.timeline(device.design, request, unpaused.result.iterations)
    first, *middle, last = sorted(expected)
    stops = [first, *sorted(device.random.sample(middle, min(most, len(middle)))), last]
    await device.submit(request, debug_stop=first)
    for cycle, upcoming in zip(stops, [*stops[1:], 0], strict=True):
        await assert_paused_at(device, cycle)
        for index, name in enumerate(names(device)):
            if name in expected[cycle]:
                held, bits = await device.loop_number(index)
                assert bits > device.design.width
                assert held == expected[cycle][name], f"{name} at cycle {cycle} of {request}"
        await go_to(device, upcoming)
    assert await device.finish(request) == unpaused


@cocotb.test
async def the_numbers_are_the_models(dut):
    device = await GcdDevice.start(dut)
    for index in range(device.jobs + 1):
        request = device.requests.one()
        # Row by row, the loop starts differently for an even b.
        even = index % 2 and not device.design.inverse_only
        a, b = (request.a | 1, request.b & ~1 | 2) if even else (request.a, request.b | 1)
        await follow(
            device, replace(request, a=a, b=b, scale=min(request.scale, b)), 6 * device.jobs
        )


@cocotb.test
async def single_steps_give_the_same_result(dut):
    device = await GcdDevice.start(dut)
    request = device.requests.one(min(device.design.width, 3 * device.jobs))
    unpaused = await device.run(request)
    await device.submit(request, debug_stop=1)
    for cycle in range(1, unpaused.cycles):
        await assert_paused_at(device, cycle)
        await go_to(device, cycle + 1)
    # The last cycle ends the job, which therefore does not pause.
    assert await device.finish(request) == unpaused


@cocotb.test
async def a_pause_freezes_everything(dut):
    device = await GcdDevice.start(dut)
    request = device.requests.one()
    await device.submit(request, debug_stop=6, interrupt=1)
    await assert_paused_at(device, 6)
    await device.idle(4)
    frozen = device.flip_flops.read()
    await device.idle(21)
    assert not differences(device.flip_flops.read(), frozen)
    assert not any((await device.read_many(["error", *RESULTS])).values())

    assert dut.irq.value
    await device.write(command=Command.ACKNOWLEDGE)
    assert await device.read("status") == StatusBits.BUSY | StatusBits.PAUSED
    assert not dut.irq.value
    # DEBUG_STOP still names this cycle, which has passed.
    await device.write(command=Command.RESUME)
    await device.finish(request)
    assert dut.irq.value


@cocotb.test
async def a_paused_job_is_still_busy(dut):
    device = await GcdDevice.start(dut)
    request = device.requests.one()
    inputs = device.inputs(request)
    for meddling in ({name: ~value for name, value in inputs.items()}, {"command": Command.START}):
        await device.submit(request, debug_stop=4)
        await assert_paused_at(device, 4)
        await device.write(**meddling)
        await assert_paused_at(device, 4)
        assert await device.read_many(inputs) == inputs
        await go_to(device, 0)
        await device.finish(request, besides=Cause.IGNORED_WRITE)


@cocotb.test
async def only_a_pause_shows_a_number(dut):
    device = await GcdDevice.start(dut)
    request = device.requests.one()
    await device.submit(request, debug_stop=5)
    await assert_paused_at(device, 5)
    for index in range(len(names(device)), 16):
        await device.write(debug_select=index)
        assert not any((await device.read_many(SHOWN)).values())
    await device.write(debug_select=0, command=Command.RESUME)
    await device.finish(request)
    assert not any((await device.read_many(SHOWN)).values())


@cocotb.test
async def a_stop_beyond_the_job_is_never_reached(dut):
    device = await GcdDevice.start(dut)
    request = device.requests.one(4)
    # A comparison that dropped the high bits would pause at 3.
    for bit in (16, 17, 31):
        await device.submit(request, debug_stop=1 << bit | 3)
        await device.finish(request)


@cocotb.test
async def a_wipe_reaches_a_paused_engine(dut):
    device = await GcdDevice.start(dut)
    _, clean = await device.wipe()
    await device.submit(device.requests.one(), debug_stop=5, debug_select=1)
    await assert_paused_at(device, 5)
    await device.assert_wiped(clean)
    await device.run(device.requests.one())
