"""Euclid's algorithm down to a square root, stopping exactly where chiavdf's does.

chiavdf finds its quotients in batches from the numbers' top words, by Lehmer's method. Within a
batch it compares only those words with the bound, so now and then it takes one step more than plain
Euclid would. Its encoding of a form holds the result, so the batches here must be the same.
"""

import math

#: The bits of a top word: a signed limb of a 64-bit GMP.
WORD_BITS = 63


def partial_gcd(a: int, b: int) -> tuple[int, int]:
    """A remainder r ≤ √a of Euclid's algorithm on a > b ≥ 0, and its t with r ≡ b·t (mod a)."""
    bound = math.isqrt(a)
    (previous, s), (remainder, t) = (a, 0), (b, 1)
    while remainder > bound:
        shift = max(0, previous.bit_length() - WORD_BITS)
        batch = _sure_quotients(previous >> shift, remainder >> shift, bound >> shift)
        for q in batch or [previous // remainder]:
            (previous, s), (remainder, t) = (remainder, t), (previous - q * remainder, s - q * t)
    return remainder, t


def _sure_quotients(x: int, y: int, bound: int) -> list[int]:
    """The first quotients of any two numbers with the top words x and y, by Jebelean's test."""
    quotients = []
    (xu, xv), (yu, yv) = (1, 0), (0, 1)  # how much of each number's lower bits is in x, and in y
    while y > bound:
        q, z = divmod(x, y)
        zu, zv = xu - q * yu, xv - q * yv
        # The lower bits must be unable to take the remainder z below 0, or up to y.
        if z + min(zu, zv) < 0 or z + max(zu - yu, zv - yv) > y:
            break
        quotients.append(q)
        (x, xu, xv), (y, yu, yv) = (y, yu, yv), (z, zu, zv)
    return quotients
