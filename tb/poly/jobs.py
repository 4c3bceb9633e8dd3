"""Operands that are hard for a polynomial inverter, and FLINT's answers to them."""

from collections.abc import Iterator, Sequence
from random import Random

from flint import nmod_poly

from ...model import Status
from ...model.poly import Ring
from ...model.stimulus.polynomials import any_residues, special_polynomials


def expected(ring: Ring, operand: Sequence[int]) -> tuple[Status, list[int]]:
    """The status and the inverse's residues, constant term first."""
    zeros = [0] * ring.degree
    if max(operand) >= ring.prime:
        return Status.BAD_OPERANDS, zeros
    gcd, inverse, _ = nmod_poly(list(operand), ring.prime).xgcd(_modulus(ring))
    if not gcd.is_one():
        return Status.NO_INVERSE, zeros
    return Status.OK, _padded(ring, inverse % _modulus(ring))


def operands(ring: Ring, random: Random, count: int) -> Iterator[list[int]]:
    """``count`` of each family.

    A random operand loses one degree in each two steps, so it would leave most of the schedule
    untried. One of low degree, or whose inverse or remainders have gaps, does not.
    """
    p, q, modulus = ring.degree, ring.prime, _modulus(ring)
    yield from special_polynomials(ring)
    factors = _factors(modulus)
    for _ in range(count):
        short = nmod_poly(any_residues(ring, random)[: random.randint(1, p)], q)
        sparse = [0] * p
        for place in random.choices(range(p), k=random.randint(1, 3)):
            sparse[place] = random.randrange(1, q)
        yield any_residues(ring, random)
        yield _padded(ring, short)
        yield sparse
        yield expected(ring, _padded(ring, short))[1]
        yield expected(ring, sparse)[1]
        yield _padded(ring, short * random.choice(factors) % modulus)
        if q < 1 << ring.bits:
            flawed = any_residues(ring, random)
            place = random.choice((0, p - 1, random.randrange(p)))
            flawed[place] = random.choice((q, (1 << ring.bits) - 1))
            yield flawed


def _factors(modulus: nmod_poly) -> list[nmod_poly]:
    """At BIKE's degrees a full search takes many minutes, and finds one root and its cofactor."""
    if modulus.degree() < 10_000:
        return [factor for factor, _ in modulus.factor()[1]]
    q = modulus.modulus()
    linear = [nmod_poly([-root, 1], q) for root in range(q) if not modulus(root)]
    return [*linear, *(modulus // factor for factor in linear)]


def _modulus(ring: Ring) -> nmod_poly:
    return nmod_poly(list(ring.modulus), ring.prime)


def _padded(ring: Ring, polynomial: nmod_poly) -> list[int]:
    return [int(polynomial[power]) for power in range(ring.degree)]
