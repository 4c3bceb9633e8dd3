"""FLINT's answers for polynomials, which are lists with the constant term first."""

from flint import fmpz_mod_poly_ctx


def integers(polynomial):
    return [int(c) for c in polynomial.coeffs()]


def xgcd(prime, a, b):
    """The monic GCD and the two cofactors."""
    field = fmpz_mod_poly_ctx(prime)
    return tuple(map(integers, field(list(a)).xgcd(field(list(b)))))


def inverse(ring, operand):
    """The ring's full number of residues, or ``None``."""
    common, s, _ = xgcd(ring.prime, operand, ring.modulus)
    return s + [0] * (ring.degree - len(s)) if common == [1] else None


def centred_inverse(ring, operand):
    residues, q = inverse(ring, operand), ring.prime
    return residues and [c - q * (c > q // 2) for c in residues]


def product(prime, a, b):
    field = fmpz_mod_poly_ctx(prime)
    return integers(field(list(a)) * field(list(b)))
