"""The shared benches, on cores whose modulus is built in."""

import pytest

from xgcd.model import Design
from xgcd.tb.lib.bulk import check_every_request
from xgcd.tb.lib.launch import run_bench
from xgcd.tb.lib.marks import short_name, slow

OPTIONS = {"with_scale": True, "with_step_count": True, "with_raw_state": True}
BENCHES = "xgcd.tb.gcd.bench_results,xgcd.tb.gcd.bench_streams"


def core(modulus, steps, **options):
    return Design(engine="jump", modulus=modulus, steps=steps, **options)


@pytest.mark.parametrize(
    "design",
    [
        core(3 * 5 * 1217, 3, carry_spacing=3, **OPTIONS),  # Dense, with small factors.
        slow(core(3, 2, with_scale=True)),  # Far narrower than the narrowest core.
        slow(core(2**16 - 1, 1, with_scale=True)),  # No scale is too large.
        slow(core(2**31 - 1, 4, constant_time=True)),  # All ones, and prime.
        slow(core(2**32 + 1, 6, carry_spacing=5)),  # As sparse as can be.
        slow(core(0xB504F32D, 3, width=45, carry_chains=True, constant_time=True)),
    ],
    ids=short_name,
)
def test_results_and_streams(design):
    run_bench(BENCHES, design, jobs=2)


@pytest.mark.slow
@pytest.mark.parametrize("modulus", [3, 9, 251, 255, 1025, 4095])
def test_every_number(modulus):
    check_every_request(core(modulus, 3))
