"""Jobs that run out of iterations, on a core that was generated with the short budget."""

from functools import partial

import cocotb

from xgcd.model import Status, pm
from xgcd.tb.lib.driver import GcdDriver
from xgcd.tb.lib.giving_up import needing, verdicts
from xgcd.tb.pm.short_budget import SHORT, short_budget


@cocotb.test
async def one_iteration_too_many_is_flagged(dut):
    with short_budget():
        driver = await GcdDriver.start(dut, may_give_up=True)
        iterations = partial(pm.iterations, even=driver.design.even, odd=driver.design.odd)
        for bits in range(driver.design.width // 2, driver.design.width + 1):
            limit = SHORT.iterations(bits)
            for count in 2 * (limit - 1, limit, limit + 1, limit + 2):
                job = await driver.run(needing(driver, iterations, bits, count))
                assert (job.result.status is Status.NOT_CONVERGED) == (count > limit), job


@cocotb.test
async def all_four_verdicts_follow_each_other(dut):
    with short_budget():
        driver = await GcdDriver.start(dut, may_give_up=True)
        assert await verdicts(driver) == set(Status)
