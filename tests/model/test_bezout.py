"""The minimal Bézout pair, against GMP."""

import random
from itertools import product

import gmpy2

from xgcd.model.bezout import minimal_pair


def assert_any_pair_becomes_gmps(a: int, b: int, shifts: tuple[int, ...]) -> None:
    gcd, x, y = map(int, gmpy2.gcdext(a, b))
    for shift in shifts:
        other_x = x + shift * (b // gcd if gcd else 1)
        assert minimal_pair(a, b, gcd, other_x) == (x, y), (a, b, other_x)


def test_every_small_pair() -> None:
    # This range has each of GMP's exceptions: zeros, |a| = |b|, and an operand of twice the GCD.
    for a, b in product(range(-40, 41), repeat=2):
        assert_any_pair_becomes_gmps(a, b, (-3, -1, 0, 1, 2))


def test_large_pairs_with_common_factors() -> None:
    rng = random.Random(1)
    for _ in range(500):
        factor = rng.getrandbits(rng.randint(1, 300)) + 1
        a, b = (factor * rng.choice((-1, 1)) * rng.getrandbits(rng.choice((2, 700))) for _ in "ab")
        assert_any_pair_becomes_gmps(a, b, (0, rng.getrandbits(300), -rng.getrandbits(300)))
