"""What the benches share that run a core whose budget is too short."""

from collections.abc import Callable
from dataclasses import replace

from ...model import Request, Status
from .driver import GcdDriver


def needing(
    driver: GcdDriver, iterations: Callable[[int, int], int], bits: int, count: int
) -> Request:
    """A request with these ``operand_bits`` for whose operands ``iterations`` gives ``count``."""
    for _ in range(10_000):
        request = driver.requests.one(driver.random.randint(1, bits))
        if iterations(request.a, request.b) == count:
            return replace(request, operand_bits=bits)
    raise AssertionError(f"no operands of {bits} bits were found to need {count} iterations")


async def verdicts(driver: GcdDriver) -> set[Status]:
    """The statuses that requests of every kind get, when they are sent back to back."""
    for request in driver.requests.mixed():
        await driver.send(request)
    await driver.drain()
    return {job.result.status for job in driver.scoreboard.finished if job.result}
