"""Jobs through the registers, one after another with no wipe. The oracle judges each one."""

from dataclasses import replace

import cocotb

from xgcd.model import Status
from xgcd.tb.peripheral.datasheet import (
    MONTGOMERY,
    RESULTS,
    SIGNED,
    VARIABLE_TIME,
    Cause,
    Command,
    StatusBits,
)
from xgcd.tb.peripheral.gcd_device import GcdDevice


def plain(device, bits=0, request=None):
    """A request for the usual count, in constant time if the core has it."""
    request = request or device.requests.one(bits)
    return replace(request, constant_time=device.design.has_mode, iterations=0, montgomery=False)


def first_with(device, wanted):
    """A plain request whose result is ``wanted``."""
    requests = (plain(device, request=each) for each in device.requests.search())
    return next(request for request in requests if wanted(device.design.model(request)))


async def assert_flagged(device, good, **registers):
    """The job ``good``, but for these ``registers``, gives nothing, and takes the usual time."""
    await device.submit(good, **registers)
    run = await device.outcome()
    numbers = {getattr(run.result, name) for name in RESULTS if name != "iterations"}
    assert run.result.status is Status.BAD_OPERANDS, f"{registers} gave {run.result}"
    assert numbers <= {0, None}
    if device.design.has_bound:
        assert run.cycles == (await device.run(good)).cycles


@cocotb.test
async def requests_of_every_kind(dut):
    device = await GcdDevice.start(dut)
    requests = [
        *device.requests.mixed(),
        first_with(device, lambda result: result.status is Status.OK),
        first_with(device, lambda result: result.status is Status.NO_INVERSE),
    ]
    if device.design.has_montgomery:
        requests += [replace(plain(device, bits), montgomery=True) for bits in (0, 5)]
    if device.design.modulus:
        requests.append(replace(plain(device), b=device.first_b ^ 2))
    statuses = {(await device.run(request)).result.status for request in requests}
    gives_up = {Status.NOT_CONVERGED} if device.design.with_step_count else set()
    assert statuses == {Status.OK, Status.NO_INVERSE, Status.BAD_OPERANDS, *gives_up}


@cocotb.test
async def negative_numbers_fill_their_windows(dut):
    # The device reads a signed window at its full length, so a short sign would upset the oracle.
    device = await GcdDevice.start(dut)
    for name in filter(device.sizes.__contains__, SIGNED):
        # Unless the loop is cut short, g ends at zero, and with one step e ends at zero or above.
        count = 2 if name in ("raw_g", "raw_e") and device.design.with_step_count else 0
        if name != "raw_g" or count:
            requests = (replace(plain(device), iterations=count) for _ in range(1000))
            request = next(r for r in requests if getattr(device.design.model(r), name) < 0)
            assert getattr((await device.run(request)).result, name) < 0


@cocotb.test
async def the_inputs_and_the_result_stay(dut):
    device = await GcdDevice.start(dut)
    request = device.requests.one()
    first = await device.run(request)
    inputs = device.inputs(request)
    assert await device.read_many(inputs) == inputs
    await device.write(command=Command.START)
    assert await device.finish(request) == first
    await device.write(**device.inputs(device.requests.one()))
    await device.idle(50)
    assert await device.finish(request) == first


@cocotb.test
async def bits_above_the_width_are_flagged(dut):
    device = await GcdDevice.start(dut)
    spare = range(device.design.width, 32 * device.sizes["a"])
    for name in filter(device.sizes.__contains__, ("a", "b", "scale")):
        for bit in {*spare[:1], *spare[-1:]}:
            good = plain(device)
            await assert_flagged(device, good, **{name: getattr(good, name) | 1 << bit})


@cocotb.test
async def too_many_operand_bits_are_flagged(dut):
    device = await GcdDevice.start(dut)
    width = device.design.width
    # Cut down to the engine's port, the middle ones would look like good widths.
    beyond = 1 << width.bit_length()
    for bits in (width + 1, beyond, beyond + 4, 0x8000 + width, 0xFFFF):
        good = replace(plain(device, 4), operand_bits=0)
        await assert_flagged(device, good, config=device.inputs(good)["config"] | bits)


@cocotb.test
async def what_the_core_lacks_is_refused(dut):
    device = await GcdDevice.start(dut)
    design = device.design
    configs = [0] * (not design.has_bound)
    configs += [VARIABLE_TIME | MONTGOMERY] * (not design.has_montgomery)
    for config in configs:
        await device.run(device.requests.one())
        await device.submit(device.requests.one(), config=config)
        expected = {"status": StatusBits.DONE | StatusBits.INTERRUPT, "error": Cause.UNSUPPORTED}
        held = await device.read_many(["status", "error", "cycles", *RESULTS])
        assert held == {name: expected.get(name, 0) for name in held}
    await device.run(device.requests.one())


@cocotb.test
async def variable_time_only_allows_an_early_stop(dut):
    device = await GcdDevice.start(dut)
    request = replace(plain(device, 3), constant_time=False, operand_bits=0)
    await device.submit(request, config=VARIABLE_TIME)
    run = await device.finish(request)
    if device.design.has_bound:
        worst = await device.run(plain(device))
        assert (run.cycles < worst.cycles) == device.design.has_mode
