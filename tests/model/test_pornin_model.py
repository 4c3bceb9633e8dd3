"""The model of Pornin's binary GCD against GMP, and the claims that the C library rests on."""

import math
import random
from itertools import product

import gmpy2
import pytest

from xgcd.model import MODULI, pornin
from xgcd.tb.lib.marks import slow

P = MODULI["p25519"]


def small_pairs(bits):
    return product(range(2**bits), range(1, 2**bits, 2))


def assert_agrees_with_gmp(x, m, k):
    run, gcd = pornin.binary_gcd(x, m, k), gmpy2.gcd(x, m)
    assert (run.gcd, run.inverse) == (gcd, gmpy2.invert(x, m) if gcd == 1 else None), (x, m)
    assert pornin.jacobi(x, m, k) == gmpy2.jacobi(x, m), (x, m)


@pytest.mark.parametrize(("k", "bits"), [(2, 6), (3, 8), (4, 6)])
def test_every_small_job(k, bits):
    for x, m in small_pairs(bits):
        assert_agrees_with_gmp(x, m, k)


@pytest.mark.parametrize("k", [4, 5, 16, 32, 64])
def test_wide_jobs(k):
    state = gmpy2.random_state(k)
    for bits, draw in product((65, 255, 521), [gmpy2.mpz_urandomb, gmpy2.mpz_rrandomb] * 10):
        assert_agrees_with_gmp(int(draw(state, bits)), int(draw(state, bits)) | 1, k)


@pytest.mark.parametrize(
    ("k", "bits"),
    [(2, 7), (3, 8), (4, 9), *(slow(k, 11) for k in (4, 5))],
)
def test_every_round_takes_k_minus_1_bits(k, bits):
    """The lemma behind the count, and behind the C code's dropping of digits."""
    for a, b in small_pairs(bits):
        next_a, next_b, (f0, g0, f1, g1) = pornin.run_round(a, b, k)
        gain = a.bit_length() + b.bit_length() - next_a.bit_length() - next_b.bit_length()
        assert next_a == 0 or gain >= k - 1, (a, b)
        assert max(abs(f0) + abs(g0), abs(f1) + abs(g1)) <= 2 ** (k - 1)
        assert f0 * g0 <= 0 and f1 * g1 <= 0  # So the C code can keep only magnitudes.


def test_the_small_jobs_include_wrong_comparisons():
    rounds = [
        (a, b, pornin.update_factors(*pornin.approximate(a, b, 3), 3)) for a, b in small_pairs(8)
    ]
    assert any(t.f0 * a + t.g0 * b < 0 for a, b, t in rounds)
    assert any(t.f1 * a + t.g1 * b < 0 for a, b, t in rounds)


@pytest.mark.parametrize("k", [2, 3, 16, 32])
def test_no_round_is_spare(k):
    for bits in range(1, 100):
        run = pornin.binary_gcd(2 ** (bits - 1), 2**bits - 1, k)
        assert run.needed == run.iterations == pornin.round_count(bits, k)


def test_the_withdrawn_count_passes_random_tests_and_is_wrong():
    withdrawn = math.ceil((2 * 255 - 1) / 32)
    rng = random.Random(0)
    for x in (rng.randrange(1, P) for _ in range(100)):
        assert pornin.binary_gcd(x, P, 32, rounds=withdrawn).inverse == gmpy2.invert(x, P)

    x = 2**252 + 2**189 + 2**126 + 2**63
    assert pornin.binary_gcd(x, P, 32, rounds=withdrawn).inverse != gmpy2.invert(x, P)
    assert pornin.binary_gcd(x, P, 32).inverse == gmpy2.invert(x, P)


@pytest.mark.parametrize("function", [pornin.binary_gcd, pornin.jacobi])
@pytest.mark.parametrize(
    ("x", "m", "k", "message"),
    [(-1, 7, 4, "x = -1"), (3, 8, 4, "m = 8"), (3, -7, 4, "m = -7"), (3, 7, 1, "k ≥ 2, not 1")],
)
def test_bad_arguments_are_quoted(function, x, m, k, message):
    with pytest.raises(ValueError, match=message):
        function(x, m, k)
