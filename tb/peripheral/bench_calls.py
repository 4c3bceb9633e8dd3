"""Sound calls: their answers, their timing, and what their receipts leave."""

from dataclasses import replace
from itertools import product

import cocotb
from cocotb.simtime import get_sim_time
from cocotb.triggers import ClockCycles, First, RisingEdge

from xgcd.model import Status
from xgcd.tb.peripheral.call_device import RECEIPT, RESULT, CallDevice, write_to
from xgcd.tb.peripheral.datasheet import OFFSETS, receipt
from xgcd.tb.peripheral.device import START, WIPE
from xgcd.tb.peripheral.flip_flops import differences
from xgcd.tb.peripheral.masters import Transfer

VERDICTS = (Status.OK, Status.NO_INVERSE, Status.BAD_OPERANDS)


def choices(has_option):
    return (False, True) if has_option else (False,)


async def assert_no_receipt(device, call):
    await device.send(call)
    assert not any(await device.read_result(call))
    assert await device.transfer([RECEIPT, WIPE]) == [0]


@cocotb.test
async def every_option_gives_the_inverse(dut):
    device = await CallDevice.start(dut)
    design = device.design
    options = (True, design.with_scale, design.has_mode, design.has_montgomery)
    for big_endian, scaled, constant_time, montgomery in product(*map(choices, options)):
        call = device.call_with(Status.OK, big_endian=big_endian, scaled=scaled)
        await device.make(call.but(constant_time=constant_time, montgomery=montgomery))


@cocotb.test
async def the_width_sets_the_number_of_words(dut):
    device = await CallDevice.start(dut)
    edges = {bits + step for bits in range(32, device.design.width, 32) for step in (0, 1)}
    for bits, big_endian in product(sorted({1, 5, *edges}), (False, True)):
        await device.make(device.call_with(Status.OK, bits, big_endian=big_endian))


@cocotb.test
async def requests_of_every_kind(dut):
    device = await CallDevice.start(dut)
    requests = [r for r in device.requests.mixed() if r.operand_bits <= device.design.width]
    for request in requests[: 6 * device.jobs**3]:
        call = device.as_call(request)
        is_bad = device.design.model(call.request).status is Status.BAD_OPERANDS
        fits = not (call.request.a | call.request.b) >> call.request.operand_bits
        if is_bad and fits and not call.scaled:
            await assert_no_receipt(device, call)
        else:
            await device.make(call)


@cocotb.test
async def a_job_that_fits_has_no_seal_if_the_engine_flags_it(dut):
    """Software sends only odd moduli, so to it that is a fault. Even numbers stand in for one."""
    device = await CallDevice.start(dut)
    for bits, big_endian in product((5, device.design.width), (False, True)):
        call = device.call_with(
            Status.OK, bits, scaled=False, big_endian=big_endian, built_in=False
        )
        await assert_no_receipt(device, call.but(a=2**bits - 2, b=2**bits - 4))


@cocotb.test
async def only_an_inverse_is_shown(dut):
    """A core with BEZOUT has a coefficient in X even where there is no inverse."""
    device = await CallDevice.start(dut)
    call = device.call_with(Status.NO_INVERSE)
    call = call if device.design.modulus else call.but(a=6, b=15, scale=1)
    await device.send(call)
    assert bool((await device.finish(call.request)).result.x) != device.design.inverse_only
    await device.conclude(call)


@cocotb.test
async def bits_above_the_width_are_flagged(dut):
    device = await CallDevice.start(dut)
    scaled = device.design.with_scale
    names = ("a", *["b"] * (not device.design.modulus), *["scale"] * scaled)
    for bits, name in product((5, device.design.width), names):
        call = device.call_with(Status.OK, bits, scaled=name == "scale")
        if spare := range(call.request.operand_bits, 32 * call.words):
            number = getattr(call.request, name) | 1 << device.random.choice(spare)
            await device.send(call.but(**{name: number}))
            assert not any(await device.read_result(call))
            word = await device.read("receipt")
            assert word == receipt(device.design, Status.BAD_OPERANDS, word >> 8)


@cocotb.test
async def the_job_is_the_ordinary_one_a_cycle_later(dut):
    device = await CallDevice.start(dut)
    device.master.stalls = False
    call, cycles = device.call_with(Status.OK), Transfer(OFFSETS["cycles"], idle=3 + device.moving)
    [by_start] = await device.transfer([*device.writes(device.inputs(call.request)), START, cycles])
    run = await device.finish(call.request)
    await device.wipe()
    [by_call] = await device.transfer(
        [*device.preamble(call), *call.pushes(call.request.a), cycles]
    )
    assert 0 < by_call == by_start - 1
    assert await device.conclude(call) == run.cycles


@cocotb.test
async def constant_time_holds_on_the_bus(dut):
    """Each call follows a receipt at once, and so meets any erasing that that began."""
    device = await CallDevice.start(dut)
    device.master.stalls = False
    if not device.design.has_bound:
        return
    times, scaled = set(), device.design.with_scale
    calls = [device.call_with(status, device.roomy_bits, scaled=scaled) for status in VERDICTS]
    # With a scale, even numbers get a receipt too.
    for each in [
        *calls,
        *[calls[0].but(a=2, b=4, scale=1)] * (scaled and not device.design.modulus),
    ]:
        call = each.but(constant_time=device.design.has_mode, montgomery=False)
        call = replace(call, built_in=calls[0].built_in)
        await device.make(call)
        began = get_sim_time()
        await device.transfer(
            [*device.preamble(call, [write_to("interrupt", 1)]), *call.pushes(call.request.a)]
        )
        await First(RisingEdge(dut.irq), ClockCycles(device.clock, device.longest(call)))
        *words, word = await device.transfer([*[RESULT] * call.words, RECEIPT])
        times.add((get_sim_time() - began, device.check(call, words, word)))
    assert len(times) == 1


@cocotb.test
async def the_receipt_leaves_nothing(dut):
    device = await CallDevice.start(dut)
    _, clean = await device.wipe()
    names = [write_to(name) for name in ("owner", "fingerprint") if name in device.sizes]
    for status in VERDICTS:
        scaled = device.design.with_scale
        call = device.call_with(status, big_endian=True, scaled=scaled, built_in=False)
        preamble = device.preamble(call, [*names, write_to("interrupt", 1)])
        await device.transfer([*preamble, *call.pushes(call.request.a)])
        assert len(differences(device.storage(), clean)) > 5
        left = differences(clean, await device.left_by(call))
        assert not left, f"the receipt of {call} leaves {left}"
        assert await device.read("receipt") == 0


@cocotb.test
async def the_next_access_finds_the_wipe_complete(dut):
    device = await CallDevice.start(dut)
    device.master.stalls = False
    first, second = device.call_with(Status.OK), device.call_with(Status.OK, 5)
    sending = [*device.preamble(second), *second.pushes(second.request.a)]
    for idle in range(2 + device.master.waits // 4):
        await device.send(first)
        words = await device.read_result(first)
        [word] = await device.transfer([RECEIPT, replace(sending[0], idle=idle), *sending[1:]])
        device.check(first, words, word)
        await device.conclude(second)
    await device.run(first.request)
    await device.transfer([WIPE, *sending])
    await device.conclude(second)
