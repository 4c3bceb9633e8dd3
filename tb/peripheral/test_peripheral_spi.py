"""The benches on SPI, where a transfer outlasts a narrow job.

So those that time a transfer against a job are left to the other buses, and so are the calls.
"""

import pytest

from xgcd.model import Design
from xgcd.tb.lib.marks import slow
from xgcd.tb.peripheral.launch import run_benches

SMALL = Design(engine="sict", width=8)
ONE_LANE = Design(engine="poly", ring="7:x^11-x-1", lanes=1)
# The erasing of a narrower one is over before an address has come.
LONG_ERASING = Design(engine="limb", width=1280, multipliers=4)
CASES = [
    slow(SMALL, ["spi", "map", "jobs"]),
    slow(Design(engine="jump", width=31, steps=2, with_scale=True), ["map", "jobs"]),
    slow(Design(width=12, even=2, odd=2, inverse_only=True), ["jobs"]),
    slow(Design(engine="limb", width=40, with_scale=True), ["spi", "map", "jobs"]),
    slow(LONG_ERASING, ["spi_ram"]),
    slow(ONE_LANE, ["spi_poly"]),
]


def test_what_is_particular_to_spi():
    run_benches(["spi"], SMALL, "spi", debug=False, jobs=1)


@pytest.mark.parametrize(("design", "benches"), CASES)
def test_benches(design, benches):
    run_benches(benches, design, "spi", debug=False, jobs=2)
