"""Every word of the address space."""

import cocotb

from xgcd.tb.peripheral import bench_map
from xgcd.tb.peripheral.datasheet import MAP_BYTES
from xgcd.tb.peripheral.gcd_device import GcdDevice


@cocotb.test
async def every_bad_access_fails_and_changes_nothing(dut):
    await bench_map.refuse_all(await GcdDevice.start(dut), range(0, MAP_BYTES, 4))
