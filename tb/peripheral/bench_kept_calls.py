"""Calls that keep their modulus for the next."""

import re
from dataclasses import replace

import cocotb

from xgcd.model import Status
from xgcd.tb.peripheral.call_device import RECEIPT, RESULT, CallDevice, write_to
from xgcd.tb.peripheral.device import WIPE
from xgcd.tb.peripheral.flip_flops import differences

OWNER, FINGERPRINT = write_to("owner", 0x0123_4567), write_to("fingerprint", 0x89AB_CDEF)
# The flip-flops that such a call may leave.
KEPT = re.compile(
    r"bus\.peripheral\.(registers\.(config|b|scale|owner)_word\d+|registers\.b_(written|agrees)"
    r"|calls\.(phase|place|last_place|options_\w+|fingerprint|modulus_overflows))"
)


async def keep(device, bits=0, **options):
    """Sends a call that keeps a multiple of 3 or a built-in modulus, up to its last word."""
    call = device.call_with(Status.OK, bits, keep=True, built_in=False, **options)
    modulus = device.first_b or max(call.request.b // 6 * 6 - 3, 3)
    call = call.but(b=modulus, scale=min(call.request.scale, modulus))
    await device.transfer(device.preamble(call, [OWNER, FINGERPRINT]))
    await device.send(call, is_kept=True)
    return call


def with_numbers(device, call, count):
    """The same call for 1, which has an inverse, for 3, which has none, and for random numbers."""
    numbers = [device.random.getrandbits(call.request.operand_bits) for _ in range(count)]
    return [call.but(a=number) for number in (1, 3, *numbers)]


@cocotb.test
async def one_modulus_serves_many_numbers(dut):
    device = await CallDevice.start(dut)
    for big_endian in (False, True):
        first = await keep(device, big_endian=big_endian, scaled=device.design.with_scale)
        await device.conclude(first)
        for call in with_numbers(device, first, 2 * device.jobs**2):
            assert await device.read("owner") == OWNER.data
            await device.make(call, is_kept=True)
        await device.transfer([WIPE])


@cocotb.test
async def bad_operands_do_not_end_it(dut):
    device = await CallDevice.start(dut)
    call = await keep(device, 5)
    await device.conclude(call)
    too_wide = 1 << call.request.operand_bits
    assert device.design.model(call.but(a=too_wide).request).status is Status.BAD_OPERANDS
    for number in (too_wide, 1):
        await device.make(call.but(a=number), is_kept=True)


@cocotb.test
async def the_receipt_leaves_nothing_of_the_number(dut):
    device = await CallDevice.start(dut)
    _, clean = await device.wipe()
    first = await keep(device, big_endian=True, scaled=device.design.with_scale)
    kept = await device.left_by(first)
    left = [name for name in differences(clean, kept) if not KEPT.fullmatch(name)]
    assert not left, f"the receipt leaves {left}"
    resting = device.storage()
    for call in with_numbers(device, first, device.jobs):
        await device.write(interrupt=1)
        await device.send(call, is_kept=True)
        assert not differences(kept, await device.left_by(call))
        assert not differences(resting, device.storage())


@cocotb.test
async def a_wipe_or_a_reset_clears_the_modulus(dut):
    device = await CallDevice.start(dut)
    first = device.storage()
    _, clean = await device.wipe()
    call = await keep(device, big_endian=True, scaled=device.design.with_scale)
    await device.read_result(call)
    await device.assert_wiped(clean, [RECEIPT, WIPE])
    await device.send(call, is_kept=True)
    assert await device.read("status") == 0
    await device.transfer([WIPE])
    await device.conclude(await keep(device, 5))
    await device.reset()
    assert not differences(first, device.storage())


@cocotb.test
async def the_same_fingerprint_may_come_at_any_time(dut):
    device = await CallDevice.start(dut)
    call = await keep(device, 5)
    await device.conclude(call)
    await device.transfer([FINGERPRINT, *call.pushes(call.request.a), FINGERPRINT])
    words = await device.read_result(call)
    device.check(call, words, *await device.transfer([FINGERPRINT, RECEIPT]))


@cocotb.test
async def anything_else_between_two_numbers_closes_it(dut):
    device = await CallDevice.start(dut)
    for meddling in (
        replace(FINGERPRINT, data=FINGERPRINT.data ^ 1 << device.random.randrange(31)),
        replace(FINGERPRINT, data=FINGERPRINT.data ^ 1 << 31),
        replace(FINGERPRINT, strobes=0b0111),
        write_to("b", 7),
        write_to("call", 5),
    ):
        call = await keep(device, 5)
        await device.conclude(call)
        await device.transfer([meddling, *call.pushes(1)])
        await device.outwait(call)
        assert await device.transfer([RESULT, RECEIPT, WIPE]) == [0, 0], f"{meddling}"
