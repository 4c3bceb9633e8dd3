"""Bernstein and Yang's polynomial divsteps, as Algorithm 1 of Jian, Wang, Yang and Chen has them.

A step cancels the constant term of g with that of f, which is never zero, and divides g by x. It
divides no coefficient, so it works over the integers as it does over a field.
"""

from math import gcd
from typing import NamedTuple, Self

from .dense import Poly, combination, over_x, times_x, trimmed


class PolyState(NamedTuple):
    """δ, f and g after n steps, and the matrix [u v; q r] that leads there from f₀ and g₀.

    xⁿ·f = u·f₀ + v·g₀, and xⁿ·g = q·f₀ + r·g₀. No polynomial has leading zeros.
    """

    delta: int
    f: Poly
    g: Poly
    u: Poly
    v: Poly
    q: Poly
    r: Poly

    @classmethod
    def of(cls, delta: int, *polynomials: Poly) -> Self:
        """The state with these polynomials, less their leading zeros."""
        return cls(delta, *map(trimmed, polynomials))

    @classmethod
    def first(cls, delta: int, f: Poly, g: Poly) -> Self:
        """The state before any step."""
        if not (f and f[0]):
            raise ValueError("divsteps need an f whose constant term is not zero")
        return cls.of(delta, f, g, [1], [], [], [1])


def divstep(prime: int, state: PolyState) -> PolyState:
    """One step modulo ``prime``, or over the integers if that is 0."""
    delta, f, g, u, v, q, r = state
    if delta > 0 and g and g[0]:
        delta, f, g, u, v, q, r = -delta, g, f, q, r, u, v
    f0, g0 = f[0], g[0] if g else 0
    g = over_x(combination(prime, f0, g, -g0, f))
    q, r = combination(prime, f0, q, -g0, u), combination(prime, f0, r, -g0, v)
    return PolyState.of(delta + 1, f, g, times_x(u), times_x(v), q, r)


def divsteps(prime: int, n: int, delta: int, f: Poly, g: Poly) -> PolyState:
    """``n`` steps modulo ``prime``, from residues ``f`` and ``g``."""
    state = PolyState.first(delta, f, g)
    for _ in range(n):
        state = divstep(prime, state)
    return state


def integer_divsteps(n: int, delta: int, f: Poly, g: Poly) -> PolyState:
    """``n`` steps over the integers, with no fractions.

    Left alone, the coefficients' length would grow exponentially with n. So after each step the
    lower row (g, q, r) is divided by its common factor, which changes no later decision.
    """
    state = PolyState.first(delta, f, g)
    for _ in range(n):
        state = divstep(0, state)
        common = gcd(*state.g, *state.q, *state.r)
        g, q, r = ([c // common for c in each] for each in (state.g, state.q, state.r))
        state = state._replace(g=g, q=q, r=r)
    return state
