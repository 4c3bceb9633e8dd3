"""The squarer's handshakes and reset. Between requests, the fields are noise."""

import cocotb

from xgcd.model.vdf import VdfRequest, VdfResult
from xgcd.model.vdf.core import run
from xgcd.tb.lib.pins import Pins
from xgcd.tb.vdf.jobs import any_form, any_ports

PATIENCE = 5000
# One squaring with a partial GCD.
BALANCED = VdfRequest(0xDB25AE03FCCE164F, 0x3BEFE9A8, 0x2F409097, 1)


class VdfDriver(Pins):
    async def cycle(self, offer=None, **levels):
        return await self.drive(offer and vars(offer), **levels)

    async def send(self, request):
        shown = await self.cycle(request)
        assert shown.request_ready and shown.result is None

    async def job(self, request, *, waiting=None, delay=0):
        """Runs a job while ``waiting`` is on offer, and returns its cycles."""
        await self.send(request)
        for cycles in range(1, PATIENCE):  # noqa: B007
            shown = await self.cycle(waiting)
            assert not shown.request_ready
            if shown.result:
                break
        assert VdfResult.from_ports(shown.result) == run(self.design, request)
        for ready in [False] * delay + [True]:
            assert await self.cycle(waiting, ready=ready) == shown
        return cycles


@cocotb.test
async def results_wait_and_the_next_request_is_taken_at_once(dut):
    driver = await VdfDriver.start(dut)
    for delay in (0, 1, 300):
        for request in (
            any_form(driver.design, driver.random, 1),
            any_ports(driver.design, driver.random),
        ):
            await driver.job(request, waiting=BALANCED, delay=delay)


@cocotb.test
async def random_power_up(dut):
    driver, cycles = VdfDriver(dut), set()
    assert driver.storage
    for _ in range(driver.jobs):
        await driver.power_up()
        cycles.add(await driver.job(BALANCED))
    assert len(cycles) == 1


@cocotb.test
async def reset_during_a_job(dut):
    """The next job follows at once, so anything left in a pipeline would spoil it."""
    driver = await VdfDriver.start(dut)
    latency = await driver.job(BALANCED)
    for delay in [latency, *driver.random.sample(range(latency), driver.jobs)]:
        await driver.send(BALANCED)
        for _ in range(delay):
            await driver.cycle()
        await driver.cycle(BALANCED, reset=True)
        assert await driver.job(BALANCED) == latency
