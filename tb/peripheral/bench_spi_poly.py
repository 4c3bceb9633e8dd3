"""Over SPI, only a whole transfer moves a coefficient, and none is lost."""

import cocotb

from xgcd.model.spi_protocol import CLOCKS_PER_BIT, FRAME_BITS, read_frame, write_frame
from xgcd.tb.peripheral.masters.spi import wrong_lengths
from xgcd.tb.peripheral.poly_device import VALID, PolyDevice

READ = read_frame(PolyDevice.OFFSETS["result"])


@cocotb.test
async def a_transfer_of_any_other_length_moves_no_coefficient(dut):
    device = await PolyDevice.start(dut)
    operand = device.unit()
    await device.begin()
    for value, bits in wrong_lengths(write_frame(device.OFFSETS["operand"], 1)):
        await device.master.shift(value, bits)
    await device.transfer(device.pushes(operand))
    await device.wait()
    for value, bits in wrong_lengths(READ):
        await device.master.shift(value, bits)
    await device.finish(operand)


@cocotb.test
async def a_coefficient_that_comes_during_a_read_waits_for_the_next(dut):
    device = await PolyDevice.start(dut)
    device.master.stalls = False
    operand = device.unit()
    await device.submit(operand)
    # The job ends half way through the read.
    lead = FRAME_BITS * CLOCKS_PER_BIT // 2
    assert device.cycles > lead, "the job is too short for this bench"
    await device.idle(device.cycles - lead)
    assert not await device.master.shift(int.from_bytes(READ), FRAME_BITS) >> 8 & VALID
    await device.finish(operand)
