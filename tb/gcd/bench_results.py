"""Any engine's results and cycle counts. The driver's scoreboard judges each one."""

from dataclasses import replace

import cocotb

from xgcd.model import Status
from xgcd.tb.lib.driver import GcdDriver


async def statuses(driver, requests):
    """The verdicts, without NOT_CONVERGED: the oracle lets only a short step count have that."""
    found = {(await driver.run(request)).result.status for request in requests}
    return found - {Status.NOT_CONVERGED}


@cocotb.test
async def structured_operands(dut):
    driver = await GcdDriver.start(dut)
    assert await statuses(driver, driver.requests.structured()) == {Status.OK, Status.NO_INVERSE}


@cocotb.test
async def operand_widths(dut):
    driver = await GcdDriver.start(dut)
    assert await statuses(driver, driver.requests.narrow()) <= {Status.OK, Status.NO_INVERSE}


@cocotb.test
async def bad_operands(dut):
    driver = await GcdDriver.start(dut)
    requests = driver.requests.bad()
    assert requests or driver.design.modulus, "only a built-in modulus leaves no rule to break"
    assert await statuses(driver, requests) == ({Status.BAD_OPERANDS} if requests else set())


@cocotb.test
async def step_counts(dut):
    driver = await GcdDriver.start(dut)
    jobs = [await driver.run(request) for request in driver.requests.counted()]
    gave_up = {job.result.status is Status.NOT_CONVERGED for job in jobs}
    assert gave_up == ({False, True} if driver.design.with_step_count else set())


@cocotb.test
async def mode_and_width_change_only_the_time(dut):
    driver = await GcdDriver.start(dut)
    design = driver.design
    bits = design.width // 4
    request = replace(
        driver.requests.one(bits), constant_time=design.has_mode, iterations=0, montgomery=False
    )
    narrow = await driver.run(request)
    wide = await driver.run(replace(request, operand_bits=0))
    early = await driver.run(replace(request, operand_bits=0, constant_time=False))

    results = [job.result for job in (narrow, wide, early)]
    assert len({(result.status, result.gcd, result.x, result.y) for result in results}) == 1
    assert (narrow.cycles < wide.cycles) == (design.has_bound and not design.modulus)
    assert (early.cycles < wide.cycles) == design.has_mode
