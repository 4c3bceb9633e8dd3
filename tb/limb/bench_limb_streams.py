"""Requests of any length and at any pace, and how long the core then takes to clear itself."""

from dataclasses import replace

import cocotb

from xgcd.model import Status
from xgcd.model.limb.schedule import ARRANGEMENTS, limbs
from xgcd.tb.lib.driver import GcdDriver


class RaggedDriver(GcdDriver):
    """Sends ``length`` transfers, with noise for ``operand_bits`` in all but the first."""

    length = 1

    def transfers(self, request):
        numbers = {name: getattr(request, name) for name in ("a", "b", "scale")}
        noise = self.random.getrandbits(self.request_shapes["operand_bits"].width)
        return [
            {
                **{name: number >> 16 * at & 0xFFFF for name, number in numbers.items()},
                "operand_bits": noise if at else request.operand_bits,
                "last": at == self.length - 1,
            }
            for at in range(self.length)
        ]

    async def run_slowly(self, request, length):
        self.length = length
        while not await self.cycle(request if self.random.random() < 0.6 else None):
            pass
        while self.scoreboard.job:
            await self.cycle(ready=self.random.random() < 0.5)
        return self.scoreboard.finished[-1]


def lengths(design):
    """Up to where a counter of the limbs would wrap around."""
    return range(1, 2 * limbs(design.width) + 4)


@cocotb.test
async def limbs_that_are_left_out_or_added_are_zeros(dut):
    driver = await RaggedDriver.start(dut)
    width = driver.design.width
    for length in lengths(driver.design):
        bits = min(width, 16 * length)
        for asked in (0, bits, driver.random.randint(bits, width)):
            request = replace(driver.requests.one(bits), operand_bits=asked)
            assert (await driver.run_slowly(request, length)).result.status < Status.BAD_OPERANDS


@cocotb.test
async def a_bit_in_any_limb_beyond_the_job_is_flagged(dut):
    driver = await RaggedDriver.start(dut)
    names = ["a", "b", "scale"] if driver.design.with_scale else ["a", "b"]
    for length in lengths(driver.design):
        for bits in {1, min(driver.design.width, 16 * length - 1)}:
            for name in names:
                request = driver.requests.one(bits)
                place = driver.random.randrange(max(bits, 16 * length - 16), 16 * length)
                request = replace(request, **{name: getattr(request, name) | 1 << place})
                job = await driver.run_slowly(request, length + driver.random.randrange(2))
                assert job.result.status is Status.BAD_OPERANDS


@cocotb.test
async def a_reset_drops_half_a_request_or_result(dut):
    driver = await GcdDriver.start(dut)
    await driver.until_clear()
    fresh = driver.state()
    for count in range(limbs(driver.design.width)):
        request = driver.requests.one()
        for _ in range(count):
            await driver.cycle(request)
        await driver.cycle(reset=True)
        await driver.send(request)
        while len(driver.scoreboard.job.transfers) < count:
            await driver.cycle()
        await driver.cycle(reset=True)
        await driver.until_clear()
        assert driver.state() == fresh


@cocotb.test
async def the_clearing_takes_a_cycle_for_each_line_of_the_job_and_one_more(dut):
    driver = await GcdDriver.start(dut)
    await driver.until_clear()
    fresh, width = driver.state(), driver.design.width
    for bits in (width, 1, width // 2):
        await driver.run(driver.requests.one(bits))
        for _ in range(ARRANGEMENTS[driver.design.multipliers].lines(bits) + 1):
            assert not dut.request_ready.value
            await driver.cycle()
        assert dut.request_ready.value and driver.state() == fresh
