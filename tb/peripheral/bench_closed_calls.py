"""Whatever could change a call's answer leaves it with no seal, and nothing else does."""

from dataclasses import replace

import cocotb

from xgcd.model import Status
from xgcd.tb.peripheral.call_device import RECEIPT, RESULT, CallDevice, write_to
from xgcd.tb.peripheral.datasheet import (
    ALL_ONES,
    BUILT_IN,
    KEEP,
    MONTGOMERY,
    OFFSETS,
    SCALED,
    VARIABLE_TIME,
    Cause,
    Command,
    StatusBits,
    can_keep,
)
from xgcd.tb.peripheral.device import START, WIPE
from xgcd.tb.peripheral.masters import Transfer

# Steps of a script that are no transfers.
WAIT, RESET = "wait", "reset"


def some_call(device):
    """A short one. With more ``jobs``, its numbers have two words if the core's do."""
    bits = 33 if device.jobs > 1 and device.design.width > 32 else 3
    return device.call_with(Status.OK, bits, scaled=device.design.with_scale)


def script_of(device, call):
    """Every step of ``call`` before its receipt."""
    return [*device.preamble(call), *call.pushes(call.request.a), WAIT, *[RESULT] * call.words]


def some_places(device, places):
    """One of ``places``, or all of them with more ``jobs``."""
    return places if device.jobs > 1 else [device.random.choice(places)]


async def play(device, call, script):
    """Takes the steps, and returns the data of each read of RESULT."""
    words = []
    for step in script:
        if step == WAIT:
            await device.outwait(call)
        elif step == RESET:
            await device.reset()
        else:
            data = await device.transfer([step])
            words += data if step == RESULT else []
    return words


async def assert_unsealed(device, call, script):
    """After ``script``, RECEIPT reads 0 and wipes nothing. Only a wipe lets a call be made."""
    await play(device, call, script)
    shown = await device.transfer(
        [write_to("interrupt", 1), RECEIPT, Transfer(OFFSETS["interrupt"])]
    )
    assert shown == [0, 1], f"{script} gives {shown}"
    await device.transfer([WIPE])


async def assert_each_closes(device, call, steps, first=0):
    """Each of ``steps`` closes the call, wherever it comes from its step ``first`` on."""
    script = script_of(device, call)
    for step in steps:
        for place in some_places(device, range(first, len(script) + 1)):
            await assert_unsealed(device, call, [*script[:place], step, *script[place:]])
    await device.make(call)


@cocotb.test
async def other_accesses_leave_it_sound(dut):
    device = await CallDevice.start(dut)
    call = some_call(device)
    *script, last = script_of(device, call)
    harmless = [
        *(Transfer(OFFSETS[name]) for name in device.sizes if name != "result"),
        *(replace(write_to(name), fails=True) for name in ("result", "receipt", "status")),
        *(
            Transfer(OFFSETS[name], ALL_ONES, strobes=0)
            for name in ("call", "operand", "fingerprint", "config", "command", "a")
            if name in device.sizes
        ),
        write_to("command", Command.ACKNOWLEDGE | Command.RESUME),
        *(write_to(name) for name in ("interrupt", "owner") if name in device.sizes),
    ]
    for place in some_places(device, range(len(script) + 1)):
        words = await play(device, call, [*script[:place], *harmless, *script[place:], last])
        device.check(call, words, await device.read("receipt"))


@cocotb.test
async def a_write_to_what_a_job_reads_closes_it(dut):
    device = await CallDevice.start(dut)
    names = [name for name in ("a", "b", "scale", "config", "step_count") if name in device.sizes]
    writes = [Transfer(device.addresses(name)[-1], 0) for name in names]
    await assert_each_closes(device, some_call(device), writes)


@cocotb.test
async def a_start_closes_it(dut):
    device = await CallDevice.start(dut)
    call = some_call(device)
    await assert_unsealed(device, call, [*script_of(device, call), START, WAIT])
    await assert_each_closes(device, call, [START])


@cocotb.test
async def a_wipe_or_a_reset_closes_it(dut):
    device = await CallDevice.start(dut)
    await assert_each_closes(device, some_call(device), [WIPE, RESET], first=1)


@cocotb.test
async def an_access_too_many_closes_it(dut):
    device = await CallDevice.start(dut)
    call = some_call(device)
    extras = [device.opening(call), write_to("operand", 1), RESULT]
    for extra in extras:
        await assert_unsealed(device, call, [*script_of(device, call), extra])
    await assert_each_closes(device, call, extras)


@cocotb.test
async def an_access_too_few_leaves_it_unsealed(dut):
    device = await CallDevice.start(dut)
    call = some_call(device)
    script = script_of(device, call)
    for place in (place for place, step in enumerate(script) if step != WAIT):
        await assert_unsealed(device, call, [*script[:place], *script[place + 1 :]])


@cocotb.test
async def a_result_that_is_read_early_closes_it(dut):
    device = await CallDevice.start(dut)
    device.master.stalls = False
    call = device.call_with(Status.OK)
    await device.send(call)
    assert await device.transfer([RESULT, Transfer(OFFSETS["status"])]) == [0, StatusBits.BUSY]
    await assert_unsealed(device, call, [WAIT, *[RESULT] * (call.words - 1)])


@cocotb.test
async def a_partial_word_closes_it(dut):
    device = await CallDevice.start(dut)
    call = some_call(device)
    script = script_of(device, call)
    for place in range(script.index(WAIT)):
        partial = replace(script[place], strobes=0b1111 ^ 1 << device.random.randrange(4))
        await assert_unsealed(device, call, [*script[:place], partial, *script[place + 1 :]])


@cocotb.test
async def a_call_that_the_core_cannot_take_never_opens(dut):
    device = await CallDevice.start(dut)
    design, call = device.design, some_call(device)
    opening, *rest = script_of(device, call)
    options = opening.data & ~0xFFFF
    words = [options | bits for bits in (0, design.width + 1, 0x8000 | design.width)]
    words += [opening.data | SCALED] * (not design.with_scale)
    words += [opening.data | KEEP] * (not can_keep(design))
    words += [opening.data | BUILT_IN] * (not design.modulus)
    for word in words:
        await play(device, call, [replace(opening, data=word), *rest[: call.words]])
        held = await device.read_many(["config", "b"])
        assert held == {"config": 0, "b": device.first_b}, f"{word:#x}"
        await assert_unsealed(device, call, rest[call.words :])


@cocotb.test
async def a_refused_job_has_no_seal(dut):
    device = await CallDevice.start(dut)
    design, call = device.design, some_call(device)
    opening, *rest = script_of(device, call)
    words = [opening.data & ~VARIABLE_TIME] * (not design.has_bound)
    words += [opening.data | MONTGOMERY] * (not design.has_montgomery)
    for word in words:
        assert not any(await play(device, call, [replace(opening, data=word), *rest]))
        assert await device.read("error") == Cause.UNSUPPORTED
        await assert_unsealed(device, call, [])


@cocotb.test
async def a_closed_call_needs_a_wipe(dut):
    device = await CallDevice.start(dut)
    call = some_call(device)
    await assert_unsealed(device, call, [RESULT, RECEIPT, *script_of(device, call)])
    await device.make(call)
