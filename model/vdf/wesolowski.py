"""Wesolowski's proof that y = x^(2^T), as Chia checks it.

A prime B is hashed from x and y. The proof is x^⌊2^T/B⌋, and holds if proof^B·x^(2^T mod B) = y.
"""

import math

from .composition import compose, power
from .encoding import decode_form, encode_form
from .forms import Form
from .hash_prime import hash_prime

CHALLENGE_BITS = 264


def challenge(start: bytes, end: bytes) -> int:
    """The prime B, from Chia's bytes for the reduced x and y."""
    return hash_prime(start + end, CHALLENGE_BITS)


def verify_proof(
    discriminant: int, start: bytes, end: bytes, proof: bytes, iterations: int
) -> bool:
    """Whether ``proof`` shows that ``iterations`` squarings take ``start`` to ``end``.

    All three are Chia's bytes, and the arguments are in the order of its ``verify_wesolowski``.

    Raises:
        ValueError: ``iterations`` is negative, or one of the three is not the encoding of a
            primitive form of ``discriminant``.
    """
    if iterations < 0:
        raise ValueError(f"the iterations must be at least 0, not {iterations}")
    x = _element(discriminant, start, "start")
    y = _element(discriminant, end, "end")
    quotient_power = _element(discriminant, proof, "proof")
    prime = challenge(encode_form(x), encode_form(y))
    return compose(power(quotient_power, prime), power(x, pow(2, iterations, prime))) == y


def _element(discriminant: int, data: bytes, name: str) -> Form:
    try:
        form = decode_form(discriminant, data)
    except ValueError as error:
        raise ValueError(f"the {name}: {error}") from None
    if math.gcd(form.a, form.b, form.c) != 1:
        raise ValueError(f"the {name} is not in the class group: its a, b and c share a factor")
    return form
