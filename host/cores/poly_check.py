"""Checking a ``poly`` core's answers, by methods that share nothing with its divsteps.

A polynomial is packed into one integer, with a slot of whole bytes for each coefficient. Python's
integer arithmetic then works on all of them at once. Lists hold residues, constant term first.
"""

from collections.abc import Sequence

from ...model.poly import Ring


def are_inverses(ring: Ring, a: Sequence[int], b: Sequence[int]) -> bool:
    """Whether a·b = 1 in ``ring``."""
    q, p = ring.prime, ring.degree
    size = _bytes_for((p * q * q).bit_length())
    packed = (_pack(a, size) * _pack(b, size)).to_bytes(2 * p * size, "little")
    product = [int.from_bytes(packed[i : i + size], "little") for i in range(0, len(packed), size)]

    tail = [(power, c) for power, c in enumerate(ring.modulus[:-1]) if c]
    for shift in reversed(range(p)):
        lead = product.pop() % q
        for power, c in tail:
            product[shift + power] -= lead * c
    return [c % q for c in product] == [1] + [0] * (p - 1)


def is_invertible(ring: Ring, operand: Sequence[int]) -> bool:
    """Whether ``operand`` is coprime to the modulus, by Euclid's algorithm."""
    q = ring.prime
    # A slot stays below q², so that ⌊slot / q⌋ = ⌊slot·reciprocal / 2^point⌋ exactly.
    bits = (q * q).bit_length()
    point = bits + q.bit_length()
    reciprocal = (1 << point) // q + 1
    size = _bytes_for(bits + point)
    slot = 8 * size
    mask = _pack([(1 << bits) - 1] * len(ring.modulus), size)

    a, b = _pack(ring.modulus, size), _pack(operand, size)
    while b:
        top_b = (b.bit_length() - 1) // slot * slot
        factor = -pow(b >> top_b, -1, q)
        while (top_a := (a.bit_length() - 1) // slot * slot) >= top_b:
            a += (a >> top_a) * factor % q * b << top_a - top_b
            a -= (a * reciprocal >> point & mask) * q
        a, b = b, a
    return a < q


def _bytes_for(bits: int) -> int:
    return -(-bits // 8)


def _pack(coefficients: Sequence[int], size: int) -> int:
    return int.from_bytes(b"".join(c.to_bytes(size, "little") for c in coefficients), "little")
