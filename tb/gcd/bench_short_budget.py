"""Jobs that run out of iterations, on a core that was generated with the short budget."""

from dataclasses import replace

import cocotb

from xgcd.model import Status
from xgcd.tb.gcd.short_budget import short_budget
from xgcd.tb.lib.driver import GcdDriver
from xgcd.tb.lib.facts import facts_of


def needing(driver, bits, count):
    """A request with these ``operand_bits``, whose operands need ``count`` iterations."""
    for _ in range(10_000):
        request = driver.requests.one(driver.random.randint(1, bits))
        if facts_of(driver.design.engine).iterations(driver.design, request) == count:
            return replace(request, operand_bits=bits)
    raise AssertionError(f"no operands of {bits} bits were found to need {count} iterations")


@cocotb.test
async def one_iteration_too_many_is_flagged(dut):
    with short_budget():
        driver = await GcdDriver.start(dut, may_give_up=True)
        fewest = getattr(facts_of(driver.design.engine), "FEWEST_SHORT_BITS", 5)
        for bits in range(fewest, driver.design.width + 1):
            limit = driver.design.budget.iterations(bits)
            for count in 2 * (limit - 1, limit, limit + 1, limit + 2):
                job = await driver.run(needing(driver, bits, count))
                assert (job.result.status is Status.NOT_CONVERGED) == (count > limit), job


@cocotb.test
async def all_four_verdicts_follow_each_other(dut):
    with short_budget():
        driver = await GcdDriver.start(dut, may_give_up=True)
        for request in driver.requests.mixed():
            await driver.send(request)
        await driver.drain()
        assert {job.result.status for job in driver.scoreboard.finished} == set(Status)
