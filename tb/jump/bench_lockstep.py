"""The jump engine's registers against the model's trace, after every iteration."""

from dataclasses import replace
from itertools import islice, pairwise

import cocotb

from xgcd.rtl.jump.loop import formats
from xgcd.tb.jump.facts import trace
from xgcd.tb.lib.driver import GcdDriver
from xgcd.tb.lib.oracle import fixed_count


def numbers(dut, design):
    """Each letter of the model that the core keeps, with its word less its borrows."""
    for letters, number in formats(design).items():
        column = dut.engine.loop[letters]
        for letter, entry in zip(letters, ("first", "second"), strict=True):
            saved, places = int(column[f"{entry}_borrows"].value), number.borrow_places
            borrows = sum((saved >> index & 1) << place for index, place in enumerate(places))
            yield letter, column[f"{entry}_word"].value.to_signed() - borrows


async def follow(driver, request):
    design = driver.design
    states = trace(design, request)
    await driver.send(request)
    await driver.cycle()
    await driver.cycle()
    # The coefficients are one iteration behind f and g.
    for done, (behind, state) in enumerate(islice(pairwise(states), fixed_count(design, request))):
        for letter, held in numbers(driver.dut, design):
            expected = getattr(state if letter in "fg" else behind, letter)
            assert held == expected, f"{letter} in iteration {done} of {request}"
        await driver.cycle()
    await driver.drain()


@cocotb.test
async def every_iteration_matches_the_model(dut):
    driver = await GcdDriver.start(dut)
    for request in driver.requests.structured() + driver.requests.narrow():
        await follow(driver, replace(request, constant_time=driver.design.has_mode))
