"""Jobs that run out of iterations, on a core that was generated with the short budget."""

import cocotb

from xgcd.model import Status, sict
from xgcd.tb.lib.driver import GcdDriver
from xgcd.tb.lib.giving_up import needing, verdicts
from xgcd.tb.sict.short_budget import short_budget


@cocotb.test
async def one_iteration_too_many_is_flagged(dut):
    with short_budget():
        driver = await GcdDriver.start(dut, may_give_up=True)
        for bits in range(5, driver.design.width + 1):
            for count in 2 * (bits - 1, bits, bits + 1):
                job = await driver.run(needing(driver, sict.iterations, bits, count))
                assert (job.result.status is Status.NOT_CONVERGED) == (count > bits), job


@cocotb.test
async def all_four_verdicts_follow_each_other(dut):
    with short_budget():
        driver = await GcdDriver.start(dut, may_give_up=True)
        assert await verdicts(driver) == set(Status)
