"""Chia's derivation of a discriminant from a seed."""

from .contract import MAX_VDF_WIDTH
from .hash_prime import hash_prime

#: chiavdf takes 8 bits too, but there it passes over small primes, and always gives −239.
MIN_BITS = 16


def derive_discriminant(seed: bytes, bits: int) -> int:
    """−p, for the first prime p ≡ 7 (mod 8) of ``bits`` bits that hashing ``seed`` yields.

    This is chiavdf's ``create_discriminant``, which stops at 1024 bits. The same rule serves above.

    Raises:
        ValueError: ``bits`` is not a multiple of 8 from 16 to 2048, or ``seed`` is empty, or so
            short that its hashes repeat before one is prime.
    """
    if type(bits) is not int or bits % 8 or not MIN_BITS <= bits <= MAX_VDF_WIDTH:
        raise ValueError(
            f"a derived discriminant has a multiple of 8 bits, from {MIN_BITS} to {MAX_VDF_WIDTH}, "
            f"not {bits!r}"
        )
    return -hash_prime(seed, bits, ones=0b111)
