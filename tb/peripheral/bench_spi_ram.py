"""SPI cannot wait while a RAM is erased, so the host is told to send its transfer again."""

from dataclasses import replace

import cocotb

from xgcd.model.spi_protocol import SpiStatus, decode, read_frame, write_frame
from xgcd.tb.peripheral.datasheet import ALL_ONES, OFFSETS, Command, StatusBits
from xgcd.tb.peripheral.device import WIPE
from xgcd.tb.peripheral.gcd_device import GcdDevice
from xgcd.tb.peripheral.masters import Transfer

A = OFFSETS["a"]


async def wipe_much(device):
    """Wipes a secret in A, and one in the highest word, which makes the erasing longest."""
    await device.transfer([Transfer(at, ALL_ONES) for at in (A, device.addresses("b")[-1])])
    await device.transfer([WIPE])


@cocotb.test
async def only_a_window_is_put_off_and_then_nothing_happens(dut):
    device = await GcdDevice.start(dut)
    for frame, answer in (
        (read_frame(A), (SpiStatus.AGAIN, 0)),
        (write_frame(A, 5), (SpiStatus.AGAIN, 0)),
        (write_frame(OFFSETS["x"], 5), (SpiStatus.AGAIN, 0)),
        (read_frame(OFFSETS["status"]), (SpiStatus.OK, StatusBits.CLEARING)),
    ):
        await wipe_much(device)
        assert decode(await device.master.exchange(frame)) == answer
        assert await device.transfer([Transfer(A)]) == [0]


@cocotb.test
async def a_write_acts_exactly_if_its_status_says_so(dut):
    device = await GcdDevice.start(dut)
    device.master.stalls = False
    seen = set()
    # The erasing ends at each cycle around the one in which the adapter has the address.
    for idle in range(device.master.waits - 145, device.master.waits - 120):
        await wipe_much(device)
        await device.idle(idle)
        status, _ = decode(await device.master.exchange(write_frame(A, 5)))
        assert await device.transfer([Transfer(A)]) == [5 * (status is SpiStatus.OK)]
        seen.add(status)
    assert seen == {SpiStatus.OK, SpiStatus.AGAIN}


@cocotb.test
async def a_host_that_repeats_gets_its_job_done(dut):
    device = await GcdDevice.start(dut)
    await wipe_much(device)
    request = replace(device.requests.one(20), operand_bits=20)
    await device.transfer([Transfer(A, request.a), Transfer(OFFSETS["b"], request.b)])
    assert device.master.repeats
    await device.write(config=device.inputs(request)["config"], command=Command.START)
    await device.finish(request)
