"""Any engine's results and cycle counts. The driver's scoreboard judges each one."""

from dataclasses import replace

import cocotb

from xgcd.model import Status
from xgcd.tb.driver import Driver


async def statuses(driver, requests):
    return {(await driver.run(request)).result.status for request in requests}


@cocotb.test
async def structured_operands(dut):
    driver = await Driver.start(dut)
    assert await statuses(driver, driver.requests.structured()) == {Status.OK, Status.NO_INVERSE}


@cocotb.test
async def operand_widths(dut):
    driver = await Driver.start(dut)
    assert await statuses(driver, driver.requests.narrow()) <= {Status.OK, Status.NO_INVERSE}


@cocotb.test
async def bad_operands(dut):
    driver = await Driver.start(dut)
    requests = driver.requests.bad_parity() + driver.requests.too_wide()
    assert await statuses(driver, requests) == {Status.BAD_OPERANDS}


@cocotb.test
async def mode_and_width_change_only_the_time(dut):
    driver = await Driver.start(dut)
    design = driver.design
    bits = design.width // 4
    request = replace(driver.requests.one(bits), constant_time=design.has_mode)
    narrow = await driver.run(request)
    wide = await driver.run(replace(request, operand_bits=0))
    early = await driver.run(replace(request, operand_bits=0, constant_time=False))

    assert len({replace(job.result, iterations=0) for job in (narrow, wide, early)}) == 1
    assert (narrow.cycles < wide.cycles) == design.has_bound
    assert (early.cycles < wide.cycles) == design.has_mode
