"""A built-in modulus, under firmware that knows of it and under firmware that does not."""

from dataclasses import replace
from itertools import product

import cocotb

from xgcd.model import Status
from xgcd.tb.peripheral.bench_calls import assert_no_receipt
from xgcd.tb.peripheral.bench_jobs import assert_flagged, plain
from xgcd.tb.peripheral.call_device import CallDevice
from xgcd.tb.peripheral.device import START, WIPE
from xgcd.tb.peripheral.masters import Transfer


def other_moduli(device):
    """Each differs from the built-in one in one bit, of a byte of its own."""
    places = range(0, 32 * device.sizes["b"], 8)
    return [device.first_b ^ 1 << place + device.random.randrange(8) for place in places]


async def run_without_b(device, request):
    inputs = device.inputs(request)
    del inputs["b"]
    await device.transfer([*device.writes(inputs), START])
    return await device.finish(request)


@cocotb.test
async def a_job_need_not_write_it(dut):
    device = await CallDevice.start(dut)
    await device.transfer([Transfer(device.addresses("b")[0], 0, strobes=0)])
    for request in device.requests.structured()[:4]:
        await run_without_b(device, request)


@cocotb.test
async def another_modulus_is_flagged_until_it_is_put_right(dut):
    device = await CallDevice.start(dut)
    for other in (0, *other_moduli(device)):
        await assert_flagged(device, plain(device), b=other)
        assert await device.read("b") == device.first_b


@cocotb.test
async def another_width_is_flagged(dut):
    device = await CallDevice.start(dut)
    for bits in (1, device.first_b.bit_length() - 1, device.design.width - 1):
        run = await device.run(replace(plain(device), a=1, operand_bits=bits))
        assert run.result.status is Status.BAD_OPERANDS


@cocotb.test
async def the_verdict_is_that_of_a_register_in_its_place(dut):
    """Bytes that are left out count as the zeros of a wipe, or as what was last written."""
    device = await CallDevice.start(dut)
    random, size = device.random, 4 * device.sizes["b"]
    right = device.first_b.to_bytes(size, "little")
    # Each byte is left out once. Then all are written singly, a wrong one among them or not.
    scripts = [[(at, right[at]) for at in range(size) if at != gap] for gap in range(size)]
    for count in (0, 1, 1):
        wrong = [(at, right[at] ^ 0x80) for at in random.sample(range(size), count)]
        scripts.append(random.sample([*enumerate(right), *wrong], size + count))
    for script in scripts:
        held, writes = bytearray(size), []
        for at, byte in script:
            held[at], lane = byte, at % 4
            noise = random.getrandbits(32) & ~(0xFF << 8 * lane)
            address = device.addresses("b")[at // 4]
            writes.append(Transfer(address, noise | byte << 8 * lane, 1 << lane))
        await device.transfer([WIPE, *writes])
        await run_without_b(device, replace(plain(device), b=int.from_bytes(held, "little")))


@cocotb.test
async def a_flag_stays_with_its_job(dut):
    device = await CallDevice.start(dut)
    request = replace(plain(device), a=1, b=device.first_b ^ 2)
    await device.run(request)
    await device.write(b=device.first_b)
    await device.finish(request)


@cocotb.test
async def a_call_may_leave_it_out(dut):
    device = await CallDevice.start(dut)
    for built_in, scaled, keep in product((False, True), {False, device.design.with_scale}, (0, 1)):
        call = device.call_with(Status.OK, built_in=built_in, scaled=scaled, keep=bool(keep))
        await device.make(call)
        await device.make(call.but(a=1), is_kept=call.keep)
        await device.transfer([WIPE])


@cocotb.test
async def a_call_for_another_modulus_or_width_has_no_seal(dut):
    """Not even with a scale or too wide a number, with which another flag is sealed."""
    device = await CallDevice.start(dut)
    call = device.call_with(Status.OK, built_in=False, scaled=device.design.with_scale)
    for other in other_moduli(device):
        await assert_no_receipt(device, call.but(b=other))
    await assert_no_receipt(device, call.but(a=1 << device.design.width, b=device.first_b ^ 2))
    for built_in, bits in product((False, True), (2, device.design.width - 1)):
        narrow = replace(call, built_in=built_in)
        await assert_no_receipt(
            device, narrow.but(a=1, b=device.first_b % 2**bits, scale=1, operand_bits=bits)
        )
