"""The extended GCD of any two polynomials, by divsteps on their reversals.

This is Bernstein and Yang's Theorem 6.2, with both cofactors and any degrees. Reversal turns
leading coefficients into constant terms, so that a common factor x is like any other.
"""

from collections.abc import Callable, Iterable
from functools import partial
from math import gcd
from typing import NamedTuple

from ..primes import is_prime
from .dense import Poly, degree, reduced, reversal, trimmed
from .divsteps import PolyState, divsteps, integer_divsteps


class PolyBezout(NamedTuple):
    """s·a + t·b = scale·gcd, where ``scale`` is 1 over a field. Lists have no leading zeros.

    The cofactors are those of Euclid's algorithm, which have the least degrees.
    """

    gcd: Poly
    s: Poly
    t: Poly
    scale: int = 1


def xgcd(
    prime: int,
    a: Iterable[int],
    b: Iterable[int],
    steps: Callable[[int, int, int, Poly, Poly], PolyState] = divsteps,
) -> PolyBezout:
    """The monic GCD and both cofactors modulo ``prime``. For two zeros, all three are zero.

    ``a`` and ``b`` are any integers, constant term first. ``steps`` is :func:`.divsteps.divsteps`
    or a function with the same results, such as :func:`.jump.jumpdivsteps`.
    """
    if not is_prime(prime):
        raise ValueError(f"the coefficients need a prime modulus, not {prime}")
    found = _unscaled(reduced(prime, a), reduced(prime, b), partial(steps, prime))
    unit = pow(found[0][-1], -1, prime) if found[0] else 1
    multiple, s, t = ([unit * c % prime for c in each] for each in found)
    return PolyBezout(multiple, s, t)


def integer_xgcd(a: Iterable[int], b: Iterable[int]) -> PolyBezout:
    """The GCD in Z[x], whose leading coefficient is positive, and integer cofactors.

    Z[x] has no Bézout identity: 2 and x are coprime, yet no combination of them is 1. So ``scale``
    is the least positive integer that clears the denominators of the cofactors in Q[x].
    """
    a, b = list(a), list(b)
    found = _unscaled(a, b, integer_divsteps)
    if not found[0]:
        return PolyBezout([], [], [])
    common = gcd(*found[1], *found[2]) * (1 if found[0][-1] > 0 else -1)
    multiple, s, t = ([c // common for c in each] for each in found)
    scale = gcd(*multiple) // gcd(*a, *b)
    return PolyBezout([c // scale for c in multiple], s, t, scale)


def _unscaled(
    a: Poly, b: Poly, steps: Callable[[int, int, Poly, Poly], PolyState]
) -> tuple[Poly, Poly, Poly]:
    """A constant multiple of the GCD, and the s and t for which it is s·a + t·b."""
    if degree(a) == degree(b) == -1:
        return [], [], []
    exchanged = degree(a) <= degree(b)
    if exchanged:
        a, b = b, a

    # d and e bound the degrees, and δ is their difference. Each step takes 1 from their sum, so
    # after d + e steps they are δ/2 and −δ/2: either g is zero or f is a constant.
    d = degree(a)
    e = max(d - 1, degree(b), 0)
    last = steps(d + e, d - e, reversal(a, d), reversal(b, e))
    k = last.delta // 2
    multiple = reversal(last.f, k)
    s, t = trimmed(reversal(last.u, e + k)), trimmed(reversal(last.v, d + k))
    return (multiple, t, s) if exchanged else (multiple, s, t)
