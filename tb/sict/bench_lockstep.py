"""The short-iteration loop against the model's trace, after every pass."""

from itertools import islice, product

import cocotb

from xgcd.model import Request, sict
from xgcd.rtl.sict.serial import DigitFormat
from xgcd.tb.lib.driver import GcdDriver
from xgcd.tb.sict.operands import hard_pairs

# The unit that keeps each field of the model's rows.
UNITS = {"value": "values", "x": "x", "y": "y"}


async def follow(driver, request):
    """Runs one job in lock-step, and returns the cases that the control met."""
    design, cases = driver.design, set()
    count = design.worst_case(request.operand_bits)
    await driver.send(request)
    for done, state in enumerate(islice(sict.trace(request.a, request.b), count + 1)):
        for _ in range(DigitFormat.of(design).digits):
            await driver.cycle()
        for row, (field, unit) in product(("halved", "kept"), UNITS.items()):
            # With b = 0, y has no bound. Its ring wraps around, and the result does not use it.
            if field != "y" or (request.b and not design.inverse_only):
                held = driver.dut.engine[unit][f"{row}_ring"].value.to_signed()
                expected = getattr(getattr(state, row), field)
                assert held == expected, f"{row} {field} after {done} iterations of {request}"
        halved, kept = state
        cases.add((halved.value % 2, halved.value < kept.value, halved.x < 0, kept.x < 0))
    await driver.drain()
    return cases


@cocotb.test
async def every_iteration_matches_the_model(dut):
    driver = await GcdDriver.start(dut)
    requests = driver.requests.structured() + driver.requests.narrow()
    for a, b in hard_pairs(driver.design.width):
        requests.append(Request(a, b))
        if not driver.design.inverse_only:
            requests.append(Request(b, a))
    cases = set()
    for request in requests:
        cases |= await follow(driver, request)

    assert len(cases) == 2**4
