"""The squarer's debug mode."""

from itertools import pairwise

import cocotb

from xgcd.tb.peripheral.datasheet import Command, StatusBits
from xgcd.tb.peripheral.vdf_device import VdfDevice
from xgcd.tb.vdf.jobs import both_signs


@cocotb.test
async def pauses_change_nothing_and_the_last_shows_the_result(dut):
    device = await VdfDevice.start(dut)
    for request in both_signs(device.design, device.random, 2):
        result, cycles = await device.run(request), await device.read("cycles")
        stops = [*sorted(device.random.sample(range(1, cycles - 1), 20)), cycles - 1, 0]
        await device.submit(request, debug_stop=stops[0])
        for stop, following in pairwise(stops):
            assert await device.wait() & StatusBits.PAUSED
            assert await device.read("cycles") == stop
            form = [(await device.loop_number(index))[0] for index in range(3)]
            await device.write(debug_stop=following, command=Command.RESUME)
        assert form == [result.a, result.b, result.c]
        await device.finish(request)
        assert await device.read("cycles") == cycles
