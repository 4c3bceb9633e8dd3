"""Jobs for a ``poly`` core."""

from collections.abc import Iterator
from random import Random

from ..poly import Ring


def any_residues(ring: Ring, random: Random) -> list[int]:
    """A random element, constant term first."""
    return [random.randrange(ring.prime) for _ in range(ring.degree)]


def special_polynomials(ring: Ring) -> list[list[int]]:
    """Zero, −1, the highest power of x, and the element whose coefficients are all −1."""
    zeros = [0] * (ring.degree - 1)
    return [[0, *zeros], [ring.prime - 1, *zeros], [*zeros, 1], [ring.prime - 1] * ring.degree]


def polynomials(ring: Ring, random: Random) -> Iterator[list[int]]:
    """Endless jobs of p port values, constant term first: special ones among the first few."""
    special = special_polynomials(ring)
    if ring.prime < 1 << ring.bits:
        bad = any_residues(ring, random)
        bad[random.randrange(ring.degree)] = ring.prime
        special.insert(1, bad)
    for job in special:
        yield any_residues(ring, random)
        yield job
    while True:
        yield any_residues(ring, random)
