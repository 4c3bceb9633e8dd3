"""Families of operands that are hard on a GCD core, at any width."""

from collections.abc import Callable, Iterator
from itertools import product
from math import gcd
from random import Random

from ..moduli import FIELD_PRIMES

Pairs = Iterator[tuple[int, int]]

_SMALL = (-3, -1, 0, 1, 3)
_TRIAL_DIVISORS = 1 << 12


def zero_and_one(bits: int, modulus: int, random: Random) -> Pairs:
    """Jobs that end at once, and whose coefficients lie at the ends of their ranges."""
    return product((0, 1), (0, 1, 2, 3, modulus, 2**bits - 2, 2**bits - 1))


def equal(bits: int, modulus: int, random: Random) -> Pairs:
    """One difference is zero, and the GCD is as wide as it can be."""
    return ((value, value) for value in (3, modulus, 2 ** (bits - 1) + 1, 2**bits - 1))


def near_powers_of_two(bits: int, modulus: int, random: Random) -> Pairs:
    """Long runs of zeros take δ to its extremes, and long runs of ones carry far."""
    powers = {*random.choices(range(bits), k=16), bits // 2, bits - 1, bits}
    for power, offset in product(sorted(powers), _SMALL):
        yield 2**power + offset, modulus
        yield 2**power + offset, 2 ** random.randint(1, bits) + random.choice(_SMALL)


def near_the_modulus(bits: int, modulus: int, random: Random) -> Pairs:
    """Values and inverses that the final reduction only just leaves alone, or only just moves."""
    for m, small in product((modulus, 2**bits - 1), range(1, 9)):
        yield m - small, m
        yield m // 2 + small - 4, m


def common_factors(bits: int, modulus: int, random: Random) -> Pairs:
    """GCDs of every size, among them those that differ from 1 in a single bit."""
    for size in (2, bits - 1, *random.choices(range(1, bits + 1), k=12)):
        for factor in (random.getrandbits(size) | 1, 2 ** (size - 1) | 1):
            most = (2**bits - 1) // factor
            yield factor * random.randint(0, most), factor * random.randrange(1, most + 1, 2)
            yield factor * most, factor


def arbitrary(bits: int, modulus: int, random: Random) -> Pairs:
    """No structure, at the full length and at mixed lengths."""
    for _ in range(32):
        yield random.getrandbits(bits), modulus
        yield random.getrandbits(bits), random.getrandbits(bits)
        yield random.getrandbits(bits), random.getrandbits(random.randint(1, bits))


FAMILIES: tuple[Callable[[int, int, Random], Pairs], ...] = (
    zero_and_one,
    equal,
    near_powers_of_two,
    near_the_modulus,
    common_factors,
    arbitrary,
)


def families(bits: int, random: Random) -> Iterator[list[tuple[int, int]]]:
    """The pairs of each family that fit ``bits``, in both orders.

    The modulus is a curve's prime if one has that length, and otherwise any odd number that does.
    """
    primes = [prime for prime in FIELD_PRIMES.values() if prime.bit_length() == bits]
    modulus = random.choice(primes or [random.getrandbits(bits) | 2 ** (bits - 1) | 1])
    for family in FAMILIES:
        pairs = [p for p in family(bits, modulus, random) if min(p) >= 0 and max(p) < 2**bits]
        yield sorted({*pairs, *((b, a) for a, b in pairs)})


def values_for(bits: int, modulus: int, random: Random) -> Iterator[list[int]]:
    """Families of numbers that fit ``bits``, for a core that has ``modulus`` built in."""
    top = 2**bits - 1
    last = top // modulus * modulus
    factors = [f for f in range(3, _TRIAL_DIVISORS, 2) if modulus % f == 0]
    factors += [modulus // factor for factor in factors]
    found = [
        # Whichever of these two families are drawn, one has no inverse and one has.
        [0, modulus, last],
        [1, 2, modulus - 1, modulus + 1, modulus + 2],
        [last - 1, last + 1, top, random.randint(modulus, top)],
        [f * k for f in factors for k in (1, top // f, random.randint(1, top // f))],
        # Their inverses are small, or just below the modulus.
        [pow(x, -1, modulus) for x in range(-8, 9) if gcd(x, modulus) == 1],
        *([a for a, _ in family(bits, modulus, random)] for family in FAMILIES),
    ]
    for family in found:
        yield sorted({a for a in family if 0 <= a <= top})
