"""Chia's derivation of a discriminant from a seed."""

import hashlib
from collections.abc import Iterator

from ..primes import is_prime
from .contract import MAX_VDF_WIDTH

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
    if not seed:
        raise ValueError("the seed is empty")
    for candidate in _candidates(seed, bits):
        if is_prime(candidate):
            return -candidate
    raise ValueError(f"the seed {seed.hex()} yields no prime of {bits} bits: use a longer one")


def _candidates(seed: bytes, bits: int) -> Iterator[int]:
    """The seed is a big-endian counter. Each number is the SHA-256 digests of its next values."""
    counter = start = int.from_bytes(seed, "big")
    while True:
        digests = b""
        while 8 * len(digests) < bits:
            counter = (counter + 1) % 256 ** len(seed)
            digests += hashlib.sha256(counter.to_bytes(len(seed), "big")).digest()
        yield int.from_bytes(digests[: bits // 8], "big") | 1 << (bits - 1) | 0b111
        if counter == start:
            return
