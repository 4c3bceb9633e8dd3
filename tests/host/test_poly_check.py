"""The host's checks of a ``poly`` core's answers, against FLINT."""

from itertools import product
from random import Random

import pytest

from tests.support import poly_oracle as oracle
from xgcd.host.cores.poly_check import are_inverses, is_invertible
from xgcd.model.poly import Ring


@pytest.mark.parametrize("name", ["2:x^5+1", "2:x^3", "3:x^3+x^2-x-1", "7:x^2+3x+2"])
def test_every_pair_in_a_tiny_ring(name):
    ring = Ring.parse(name)
    elements = list(map(list, product(range(ring.prime), repeat=ring.degree)))
    for a in elements:
        inverse = oracle.inverse(ring, a)
        assert is_invertible(ring, a) == bool(inverse)
        assert [b for b in elements if are_inverses(ring, a, b)] == [inverse] * bool(inverse)


# Each is near a power of two, or has a square that is, where a slot has the least to spare.
@pytest.mark.parametrize("prime", [2, 3, 5, 11, 13, 17, 181, 251, 257, 4591, 16411, 32749])
def test_dense_moduli_with_a_planted_factor(prime):
    random = Random(prime)

    def monic(degree):
        return [*(random.choice([prime - 1, random.randrange(prime)]) for _ in range(degree)), 1]

    for degree in (1, 2, 30):
        factor = monic(degree)
        ring = Ring(prime, tuple(oracle.product(prime, factor, monic(40 - degree))))
        assert not is_invertible(ring, oracle.product(prime, factor, monic(39 - degree)))
        for a in ([prime - 1] * 40, *(monic(39) for _ in range(5))):
            inverse = oracle.inverse(ring, a)
            assert is_invertible(ring, a) == bool(inverse)
            if inverse:
                assert are_inverses(ring, a, inverse)
                inverse[random.randrange(40)] += 1
                assert not are_inverses(ring, a, [c % prime for c in inverse])


def test_bikes_ring_where_only_an_odd_weight_has_an_inverse():
    ring, ones = Ring.parse("bike1"), Random(1).sample(range(12323), 71)
    a = [int(power in ones) for power in range(ring.degree)]
    assert are_inverses(ring, a, oracle.inverse(ring, a))
    a[ones[0]] = 0
    assert not is_invertible(ring, a)
