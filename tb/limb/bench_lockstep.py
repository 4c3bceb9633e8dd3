"""What each pass writes, against the model's trace."""

from itertools import islice

import cocotb

from xgcd.model.limb import core
from xgcd.model.limb.schedule import ARRANGEMENTS
from xgcd.model.signed import to_signed
from xgcd.tb.lib.driver import GcdDriver
from xgcd.tb.limb.operands import corner_requests


async def written_numbers(driver, request):
    """Runs one job, and returns f, g, d and e as each pass stores them in the RAM."""
    shape = ARRANGEMENTS[driver.design.multipliers]
    line_bits, count = 16 * shape.lanes, shape.lines(request.operand_bits or driver.design.width)
    ram, words = driver.dut.engine.number_ram, []
    await driver.send(request)
    for _ in range(2):  # The request's own last writes.
        await driver.cycle()
    while driver.scoreboard.job and not driver.scoreboard.job.transfers:
        if ram.write_enable.value:
            assert int(ram.write_address.value) == len(words) % count
            words.append(int(ram.write_data.value))
        await driver.cycle()
    await driver.drain()

    def number(first, index):
        lines = (word >> index * (line_bits + 2) for word in words[first : first + count])
        return sum(
            to_signed(line, line_bits + 2) << line_bits * at for at, line in enumerate(lines)
        )

    return [tuple(number(first, n) for n in range(4)) for first in range(0, len(words), count)]


@cocotb.test
async def every_pass_matches_the_model(dut):
    driver = await GcdDriver.start(dut)
    requests = driver.requests.structured() + driver.requests.narrow()
    for request in [*requests, *corner_requests(driver.design, driver.random)]:
        count = driver.design.worst_case(request.operand_bits)
        states = list(islice(core.trace(request.a, request.b, request.scale), count + 1))
        gcd = abs(states[-1].f)
        expected = [
            *(state[:4] for state in states),
            (gcd, gcd, *core.close(states[-1], request.b)),
        ]
        assert await written_numbers(driver, request) == expected, request
