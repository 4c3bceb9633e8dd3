"""The peripheral beside the same engine with no bus, which runs in Amaranth's simulator."""

import cocotb

from xgcd.host.simulator import open_simulator
from xgcd.tb.peripheral.gcd_device import GcdDevice


@cocotb.test
async def results_and_cycles_are_the_bare_cores(dut):
    device = await GcdDevice.start(dut)
    with open_simulator(device.design, backend="amaranth") as core:
        for request in device.requests.narrow() + device.requests.bad_parity()[:2]:
            assert await device.run(request) == core.run(request)
