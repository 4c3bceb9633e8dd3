"""Working out the modulus M of a polynomial inverter from its answers.

If u is the inverse of g, then u·g − 1 is a multiple of M, whose degree is below that of g·M. So one
g of degree 1 gives M at once. Where none of those has an inverse, M is the GCD of a few multiples.

A polynomial is a list of residues, constant term first.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice, product

from ..contract import Status
from ..poly import Ring
from ..poly.core import PolyResult
from ..poly.dense import add, multiply, trimmed


def find_modulus(like: Ring, invert: Callable[[list[int]], PolyResult]) -> tuple[int, ...] | None:
    """The modulus that ``invert`` works with, or ``None`` unless its answers fit just one.

    It has the prime, the degree and the two lowest terms of ``like``, and some other term.
    Even a sound core's can fit two: modulo 3, x²(x ± 1)²(x ∓ 1) give the same inverses.
    """
    q, p = like.prime, like.degree
    multiple: list[int] = []
    candidates = chain.from_iterable(_monic_polynomials(q, degree) for degree in range(1, p))
    # M has at most p factors, so some of these have inverses, unless the core is faulty.
    for g in islice(candidates, 2 * p + 64):
        answer = invert(g + [0] * (p - len(g)))
        if answer.status is Status.OK:
            less_one = add(q, multiply(q, g, list(answer.coefficients)), [-1])
            multiple = _gcd(multiple, trimmed(less_one), q)
            if len(multiple) <= p + 1:
                break
    if len(multiple) <= p:
        return None

    # A tiny ring may have too few inverses to leave M alone. Its lowest terms then settle it.
    scale = pow(multiple[-1], -1, q)
    monic, found = [c * scale % q for c in multiple], []
    for excess in _monic_polynomials(q, len(monic) - p - 1):
        modulus, remainder = _divide(monic, excess, q)
        if not remainder and tuple(modulus[:2]) == like.modulus[:2] and any(modulus[2:-1]):
            found.append(tuple(modulus))
    return found[0] if len(found) == 1 else None


def _monic_polynomials(q: int, degree: int) -> Iterator[list[int]]:
    """All that have this degree, starting with the power of x."""
    return ([*reversed(others), 1] for others in product(range(q), repeat=degree))


def _gcd(a: list[int], b: list[int], q: int) -> list[int]:
    while b:
        a, b = b, _divide(a, b, q)[1]
    return a


def _divide(a: Sequence[int], b: Sequence[int], q: int) -> tuple[list[int], list[int]]:
    """The quotient and the remainder."""
    quotient, rest, scale = [], list(a), pow(b[-1], -1, q)
    for shift in reversed(range(len(a) - len(b) + 1)):
        quotient.append(factor := rest[-1] * scale % q)
        rest[shift:] = [(x - factor * y) % q for x, y in zip(rest[shift:-1], b, strict=False)]
    return quotient[::-1], trimmed(rest)
