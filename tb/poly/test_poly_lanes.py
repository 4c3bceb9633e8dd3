"""A lane's reduction, at both ends of every width of prime."""

from itertools import product
from random import Random

import pytest
from gmpy2 import next_prime, prev_prime

from xgcd.model.poly import Ring
from xgcd.model.poly.ring import MAX_PRIME
from xgcd.rtl.poly.lanes import Lanes
from xgcd.tb.lib.units import simulate

WIDTHS = range(3, MAX_PRIME.bit_length() + 1)
PRIMES = [int(q) for bits in WIDTHS for q in (next_prime(2 ** (bits - 1)), prev_prime(2**bits))]


@pytest.mark.slow
@pytest.mark.parametrize("q", [2, 3, *PRIMES])
def test_a_sum_in_every_cycle(q):
    lanes, random = Lanes(Ring(q, (1, 0, 1)), 1), Random(q)
    jobs = list(product((0, 1, q // 2, q - 2, q - 1), repeat=3))
    for _ in range(300):
        # Sums on either side of a multiple of q, where the last comparison decides.
        factor, a = random.randrange(q), random.randrange(q)
        jobs += [(factor, a, b % q) for b in (-factor * a, -factor * a - 1, -1)]
    sums = []

    async def bench(ctx):
        for factor, a, b in jobs + [(0, 0, 0)] * lanes.latency:
            ctx.set(lanes.next_factor, factor)
            await ctx.tick()
            ctx.set(lanes.a, a)
            ctx.set(lanes.b, b)
            sums.append(ctx.get(lanes.sums))

    simulate(lanes, bench)
    assert sums[lanes.latency :] == [(b + factor * a) % q for factor, a, b in jobs]
