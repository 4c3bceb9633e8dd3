"""Chia's rule for hashing bytes to a prime, which gives its discriminants and its challenges."""

import hashlib
from collections.abc import Iterator

from ..primes import is_prime


def hash_prime(seed: bytes, bits: int, *, ones: int = 1) -> int:
    """The first prime that hashing ``seed`` yields, once its top bit and those of ``ones`` are set.

    Raises:
        ValueError: ``seed`` is empty, or so short that its hashes repeat before one is prime.
    """
    if not seed:
        raise ValueError("the seed is empty")
    for number in _hashes(seed, bits):
        if is_prime(candidate := number | 1 << (bits - 1) | ones):
            return candidate
    raise ValueError(f"the seed {seed.hex()} yields no prime of {bits} bits: use a longer one")


def _hashes(seed: bytes, bits: int) -> Iterator[int]:
    """The seed is a big-endian counter. Each number is the SHA-256 digests of its next values."""
    counter = start = int.from_bytes(seed, "big")
    while True:
        digests = b""
        while 8 * len(digests) < bits:
            counter = (counter + 1) % 256 ** len(seed)
            digests += hashlib.sha256(counter.to_bytes(len(seed), "big")).digest()
        yield int.from_bytes(digests[: bits // 8], "big")
        if counter == start:
            return
