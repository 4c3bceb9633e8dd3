"""The minimal Bézout pair, as GMP's ``mpz_gcdext`` documents it."""


def minimal_pair(a: int, b: int, gcd: int, x: int) -> tuple[int, int]:
    """The smallest ``(x, y)`` with ``a·x + b·y = gcd``, from the ``x`` of any such pair.

    Normally |x| < |b|/(2·gcd) and |y| < |a|/(2·gcd). The exceptions are GMP's: if |a| = |b| then
    x = 0 and y = sgn b. Otherwise x = sgn a if b = 0 or |b| = 2·gcd, and y = sgn b if a = 0 or
    |a| = 2·gcd.
    """
    if b == 0:
        return _sign(a), 0
    period = abs(b) // gcd
    x %= period
    if 2 * x == period:
        x = _sign(a)
    elif 2 * x > period:
        x -= period
    return x, (gcd - a * x) // b


def _sign(value: int) -> int:
    return (value > 0) - (value < 0)
