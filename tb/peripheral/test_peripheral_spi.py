"""The benches on SPI, where a transfer outlasts a narrow job.

So those that time a transfer against a job are left to the other buses, and so are the calls.
"""

import pytest

from xgcd.model import Design
from xgcd.tb.lib.marks import slow
from xgcd.tb.peripheral.launch import run_benches

CASES = {
    "sict": (Design(engine="sict", width=8), ["spi", "map", "jobs"]),
    "jump": (Design(engine="jump", width=31, steps=2, with_scale=True), ["map", "jobs"]),
    "pm": (Design(width=12, even=2, odd=2, inverse_only=True), ["jobs"]),
    "limb": (Design(engine="limb", width=40, with_scale=True), ["spi", "map", "jobs"]),
    # The erasing of a narrower one is over before an address has come.
    "limb-wide": (Design(engine="limb", width=1280, multipliers=4), ["spi_ram"]),
    "poly": (Design(engine="poly", ring="7:x^11-x-1", lanes=1), ["spi_poly"]),
}


def test_what_is_particular_to_spi():
    run_benches(["spi"], CASES["sict"][0], "spi", debug=False, jobs=1)


@pytest.mark.parametrize("name", [slow(name) for name in CASES])
def test_benches(name):
    design, benches = CASES[name]
    run_benches(benches, design, "spi", debug=False, jobs=2)
