"""The polynomial engine's handshakes, reset and clearing. An idle coefficient port has noise."""

import cocotb

from xgcd.model.poly import Ring, schedule
from xgcd.model.stimulus.polynomials import any_residues
from xgcd.tb.lib.pins import Pins
from xgcd.tb.poly.jobs import expected, operands


class PolyDriver(Pins):
    def __init__(self, dut):
        super().__init__(dut)
        self.ring, self.latency = Ring.parse(self.design.ring), schedule.cycles(self.design)
        assert self.storage

    async def cycle(self, offer=None, **levels):
        return await self.drive(None if offer is None else {"coefficient": offer}, **levels)

    async def send(self, operand, pace=1.0):
        for coefficient in reversed(operand):
            for _ in range(self.latency + 100):
                offer = coefficient if self.random.random() < pace else None
                shown = await self.cycle(offer, ready=self.random.random() < 0.5)
                assert shown.result is None
                if shown.request_ready and offer is not None:
                    break
            else:
                raise AssertionError("a coefficient was never taken")

    async def job(self, operand, *, pace=1.0):
        """Runs a job while the next one's first coefficient is on offer."""
        await self.send(operand, pace)
        status, inverse = expected(self.ring, operand)
        for _ in range(self.latency - 1):
            shown = await self.cycle(1, ready=self.random.random() < 0.5)
            assert shown.result is None and not shown.request_ready
        offered = True
        for power in reversed(range(self.ring.degree)):
            beat = {"status": status, "coefficient": inverse[power], "last": power == 0}
            for _ in range(100):
                ready = self.random.random() < pace
                shown = await self.cycle(1, ready=ready)
                assert not shown.request_ready
                offered |= shown.result is not None
                assert shown.result == (beat if offered else None)
                if offered and ready:
                    break
            else:
                raise AssertionError("a coefficient was never offered")
            offered = False

    async def idle_state(self):
        """All that the core holds once it has cleared itself."""
        for _ in range(self.latency + 10):
            shown = await self.cycle()
        assert shown.request_ready
        return self.state()


@cocotb.test
async def hard_operands_at_any_pace(dut):
    driver = await PolyDriver.start(dut)
    for operand in operands(driver.ring, driver.random, driver.jobs):
        await driver.job(operand, pace=driver.random.choice((1.0, 0.8, 0.3)))


@cocotb.test
async def random_power_up(dut):
    driver = PolyDriver(dut)
    for _ in range(2 * driver.jobs):
        await driver.power_up()
        await driver.job(any_residues(driver.ring, driver.random))


@cocotb.test
async def reset_during_a_job(dut):
    """The next job follows at once, so anything left in a pipeline would spoil it."""
    driver = await PolyDriver.start(dut)
    whole = driver.latency + 3 * driver.ring.degree
    delays = [
        0,
        1,
        driver.latency - 1,
        *driver.random.choices(range(whole), k=2 * driver.jobs),
    ]
    for delay in delays:
        await driver.send(any_residues(driver.ring, driver.random))
        for _ in range(delay):
            await driver.cycle(1, ready=True)
        await driver.cycle(1, reset=True)
        await driver.job(any_residues(driver.ring, driver.random))


@cocotb.test
async def a_job_leaves_nothing_behind(dut):
    driver = await PolyDriver.start(dut)
    fresh = await driver.idle_state()
    for operand in operands(driver.ring, driver.random, 1):
        await driver.job(operand, pace=0.8)
        assert await driver.idle_state() == fresh
