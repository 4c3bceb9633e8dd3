"""The named moduli, against the curves that they belong to."""

from itertools import count

import gmpy2
import pytest

from xgcd.host.notation.numbers import parse_integer
from xgcd.model import MODULI
from xgcd.model.moduli import FIELD_PRIMES, modulus_name

# As `openssl ecparam -param_enc explicit -text` prints them.
NIST_B = {
    "p224": "b4050a850c04b3abf54132565044b0b7d7bfd8ba270b39432355ffb4",
    "p256": "5ac635d8aa3a93e7b3ebbd55769886bc651d06b0cc53b0f63bce3c3e27d2604b",
    "p384": "b3312fa7e23ee7e4988e056be3f82d19181d9c6efe8141120314088f5013875a"
    "c656398d8a2ed19d2a85c8edd3ec2aef",
    "p521": "51953eb9618e1c9a1f929a21a0b68540eea2da725b99b315f3b8b489918ef109"
    "e156193951ec7e937b1652c0bd3bb1bf073573df883d2c34f1ef451fd46b503f00",
}
#: a2, a4 and a6 of y² = x³ + a2·x² + a4·x + a6, and the cofactor.
CURVES = {
    **{name: (0, -3, int(b, 16), 1) for name, b in NIST_B.items()},
    "secp256k1": (0, 0, 7, 1),
    "bn254": (0, 0, 3, 1),
    "bls12-381": (0, 0, 4, 0x396C8C005555E1568C00AAAB0000AAAB),
    "p25519": (486662, 1, 0, 8),
    "p448": (156326, 1, 0, 4),
}


@pytest.mark.parametrize("name", MODULI)
def test_named_moduli_are_prime(name):
    assert gmpy2.is_prime(MODULI[name])


@pytest.mark.parametrize("name", FIELD_PRIMES)
def test_the_order_times_a_point_is_the_point_at_infinity(name):
    p, (a2, a4, a6, cofactor) = MODULI[name], CURVES[name]
    # For a square d, d·y² = f(x) is the same curve, and has the point (x, 1) where f(x) = d.
    values = ((x, x**3 + a2 * x**2 + a4 * x + a6) for x in count(2))
    start, d = next((x, value) for x, value in values if gmpy2.legendre(value, p) == 1)

    def plus(first, second):
        if first is None or second is None:
            return first or second
        (x1, y1), (x2, y2) = first, second
        if x1 == x2 and (y1 + y2) % p == 0:
            return None
        tangent = 3 * x1**2 + 2 * a2 * x1 + a4, 2 * d * y1
        slope = gmpy2.divm(*(tangent if x1 == x2 else (y2 - y1, x2 - x1)), p)
        x = (d * slope**2 - a2 - x1 - x2) % p
        return x, (slope * (x1 - x) - y1) % p

    def times(factor, point):
        total = None
        for bit in f"{factor:b}":
            total = plus(plus(total, total), point if bit == "1" else None)
        return total

    generator = times(cofactor, (start, 1))
    assert generator is not None
    assert times(MODULI[f"{name}-order"], generator) is None


@pytest.mark.parametrize(
    ("name", "spellings"),
    {
        "p224": ["P-224", "secp224r1", "nistp224"],
        "p256": ["P-256", "p_256", "secp256r1", "prime256v1", "NIST P-256"],
        "p384": ["P-384", "secp384r1", "nistp384"],
        "p521": ["P-521", "secp521r1", "nistp521"],
        "secp256k1": ["SECP256K1", "k256"],
        "p25519": ["Curve25519", "Ed25519", "edwards25519", "X25519"],
        "p448": ["Curve448", "Ed448", "edwards448", "X448"],
        "bn254": ["BN-254", "bn128", "alt_bn128"],
        "bls12-381": ["BLS12_381", "bls12381"],
    }.items(),
)
def test_other_names(name, spellings):
    for text in spellings:
        assert (modulus_name(text), parse_integer(text)) == (name, MODULI[name])
        assert parse_integer(f"{text}-order") == MODULI[f"{name}-order"]


@pytest.mark.parametrize("text", ["p2560", "p25-6", "p256-", "p256-orders", "bn256", "order"])
def test_a_near_miss_is_no_name(text):
    assert modulus_name(text) is None
