"""Any engine's handshakes and reset. The driver's scoreboard holds the rules."""

from dataclasses import replace

import cocotb

from xgcd.model import Request
from xgcd.rtl import make_engine
from xgcd.tb.lib.driver import GcdDriver

POWER_UPS = 64
# Jobs within these limits pass through every phase, and keep a reset in each cycle affordable.
SHORT_JOB_BITS, SHORT_JOB_CYCLES = 24, 256


def answered(driver):
    return [job.request for job in driver.scoreboard.finished]


def short_job_bits(design):
    cycles, widths = make_engine(design).cycles_at, range(1, min(design.width, SHORT_JOB_BITS) + 1)
    short = (n for n in widths if cycles(design.worst_case(n), n)[0] <= SHORT_JOB_CYCLES)
    return design.width if design.modulus else max(short)


@cocotb.test
async def back_to_back(dut):
    """``request_valid`` never falls, so each job runs with the next one's fields on the ports."""
    driver = await GcdDriver.start(dut)
    requests = driver.requests.mixed()
    for request in requests:
        await driver.send(request)
    await driver.drain()
    assert answered(driver) == requests


@cocotb.test
async def random_gaps_and_back_pressure(dut):
    """In the gaps the fields are noise, from the cycle after a request is accepted."""
    driver = await GcdDriver.start(dut)
    random, requests = driver.random, driver.requests.mixed()
    for request in requests:
        eagerness = random.choice((0.1, 0.5, 0.9))
        for _ in range(random.choice((0, 1, 2, random.randrange(4 * driver.design.width)))):
            await driver.cycle(ready=random.random() < eagerness)
        while not await driver.cycle(request, ready=random.random() < eagerness):
            pass
    await driver.drain()
    assert answered(driver) == requests


@cocotb.test
async def a_result_waits(dut):
    """The wait outlasts any job, so a loop or a counter that runs on would show."""
    driver = await GcdDriver.start(dut)
    modulus = driver.design.built_in_modulus
    unusual = [Request(modulus, modulus)] if modulus else [Request(3, 3), Request(2, 2)]
    requests = [driver.requests.one(), *unusual, driver.requests.one()]
    for request in requests:
        await driver.send(request)
        for _ in range(2 * driver.max_cycles):
            await driver.cycle(Request(1, 1), ready=False)
    await driver.drain()
    assert answered(driver) == requests


@cocotb.test
@cocotb.parametrize(rest=(False, True))
async def reset_in_every_cycle_of_a_job(dut, rest):
    """The next job follows at once, or after a rest in which the old one would have ended."""
    driver = await GcdDriver.start(dut)
    random, bits = driver.random, short_job_bits(driver.design)
    victim = replace(driver.requests.one(bits), constant_time=rest and driver.design.has_mode)
    latency = (await driver.run(victim)).cycles
    requests = [victim]
    for delay in range(latency + 2):
        await driver.send(victim)
        for _ in range(delay):
            await driver.cycle(ready=False)
        await driver.cycle(random.choice((None, victim)), ready=random.random() < 0.5, reset=True)
        for _ in range(latency + 2 - delay if rest else 0):
            await driver.cycle(ready=False)
        requests.append(driver.requests.one(bits))
        await driver.run(requests[-1])
    assert answered(driver) == requests


@cocotb.test
async def a_request_during_reset_is_dropped(dut):
    driver = await GcdDriver.start(dut)
    for length in (1, 2, 5):
        for _ in range(length):
            await driver.cycle(driver.requests.one(), reset=True)
        for _ in range(driver.max_cycles):
            await driver.cycle()
    request = driver.requests.one()
    await driver.run(request)
    assert answered(driver) == [request]


@cocotb.test
async def a_job_leaves_nothing_behind(dut):
    """Nor do the fields of an idle core, which are noise."""
    driver = await GcdDriver.start(dut)
    await driver.until_clear()
    fresh = driver.state()
    for request in driver.random.choices(driver.requests.mixed(), k=4):
        await driver.send(request)
        assert driver.state() != fresh
        await driver.drain()
        await driver.until_clear()
        assert driver.state() == fresh
        await driver.cycle()
        assert driver.state() == fresh


@cocotb.test
async def random_power_up(dut):
    """The first request comes in the cycle after reset, or a little later."""
    driver = await GcdDriver.start(dut)
    assert driver.storage
    requests = driver.random.choices(driver.requests.mixed(), k=POWER_UPS)
    for request in requests:
        await driver.power_up()
        for _ in range(driver.random.choice((0, 0, 1, 2))):
            await driver.cycle()
        await driver.run(request)
    assert answered(driver) == requests
