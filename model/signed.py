"""Reading a word as a signed number."""


def to_signed(value: int, bits: int) -> int:
    """``value`` modulo ``2**bits``, read as two's complement."""
    half = 1 << (bits - 1)
    return (value + half) % (2 * half) - half
