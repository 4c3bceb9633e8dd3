"""The C library against GMP and the published vectors, under ASan and UBSan.

compare.c puts each set of numbers through every function, and checks the statuses and reports too.
"""

import itertools
import random

import gmpy2
import pytest
from c_tools import DRIVER, SANITIZE, build_program, need_header, run, shared_archives

from xgcd.model import MODULI

P = MODULI["p25519"]
# Each mock device with each place for the output, as mock_device.h and compare.h number them.
VARIANTS = list(itertools.product(range(9), range(7)))
SOURCES = [DRIVER / "tests" / name for name in ("compare_lines.c", "compare.c", "mock_device.c")]


def line(rng, variant, bits, a, b, dividend=None, r_bits=None):
    """A case for compare_lines.c. A dividend that is not given is mostly one that is allowed."""
    m, room = abs(b), 1 << (bits + 31) // 32 * 32
    if dividend is None:
        dividend = rng.choice([m, (m + 1) % room, *(rng.randint(0, m) for _ in range(6))])
    r_bits = r_bits or rng.choice([bits, room.bit_length() - 1, rng.randint(1, bits)])
    return "{} {} {} {} {:x} {:x} {:x}\n".format(bits, r_bits, *variant, a, b, dividend)


def build(folder, compiler, limb, flags):
    """A function that checks cases for ``line``, and gives each ``(inverse, gcd, x, y)``."""
    need_header(compiler, "gmp.h")
    archives = shared_archives(compiler, limb, *flags)
    program = build_program(
        folder / "compare", compiler, [*SOURCES, *archives, "-lgmp"], [*flags, "-O0"]
    )

    def compare(cases, *, every_variant=False):
        rng = random.Random(1)
        lines = [
            line(rng, variant, *case)
            for case in cases
            for variant in (VARIANTS if every_variant else [rng.choice(VARIANTS)])
        ]
        results = run(program, input="".join(lines)).stdout.splitlines()
        assert len(results) == len(lines) > 0
        return [[None if n == "none" else int(n, 16) for n in row.split()] for row in results]

    return compare


@pytest.fixture(scope="module", params=[32, 64], ids="limb{}".format)
def compare(request, tmp_path_factory):
    return build(tmp_path_factory.mktemp("compare"), "clang", request.param, ["-O1", *SANITIZE])


def edge_cases(bits):
    top = (1 << bits) - 1
    half = 1 << bits - 1
    pairs = [
        (0, 0),  # No odd operand can be made of these, and 0 is no modulus.
        (0, 1),  # Modulo 1, even 0 has an inverse.
        (top, 1),  # That inverse is 0, not 1.
        (0, top),  # The GCD fills every word.
        (0, half),  # It comes wholly from the shift.
        (top, 0),  # The operands change places.
        (1, 2),  # The least even modulus.
        (top, 2),  # The same, with x far above it.
        (1, top - 1),  # An even modulus takes m^-1 mod x, which is 0 here.
        (top, top - 1),  # x = m + 1, so m^-1 mod x is as large as can be.
        (top - 2, top - 1),  # x = m - 1, so it is 1.
        (2, top - 1),  # The odd stand-in for this x has an inverse, and x has none.
        (top, half),  # A power of two as the modulus.
        (half, half),  # The most common factors of two.
        (half, half | half >> 1),  # Without them only the second is odd,
        (half | half >> 1, half),  # or only the first.
        (half + 1, half + 1),  # The GCD's low word is 1, and the GCD is not.
        (top, top),  # GMP's exception for equal magnitudes.
        (top - 1, top >> 1),  # Its exception for |a| = 2g,
        (top >> 1, top - 1),  # and for |b| = 2g.
        (top // 15 * 3, top // 15 * 5),  # A cofactor modulo b is far from the least one.
        (top - 1, top),  # Every carry runs the full length.
        (top, 3),  # An odd modulus far below x.
    ]
    return [(bits, a, b) for a, b in pairs]


def random_cases(rng, bits, count):
    """Pairs with long runs of equal bits, uneven lengths, and common factors both odd and even."""

    def number(length):
        if rng.random() < 0.5 or not length:
            return rng.getrandbits(length)
        return int(gmpy2.mpz_rrandomb(gmpy2.random_state(rng.getrandbits(32)), length))

    for _ in range(count):
        shared = rng.choice([0, 0, rng.randrange(bits)])
        twos = rng.choice([0, rng.randint(0, shared)])
        factor = (number(shared - twos) | 1) << twos
        lengths = (rng.choice([bits - shared] * 3 + [rng.randint(0, bits - shared)]) for _ in "ab")
        yield bits, *(rng.choice([-1, 1]) * factor * number(length) for length in lengths)


def boundary_cases(rng, words, count):
    widths = [bits for n in words for bits in (32 * n - 1, 32 * n, 32 * n + 1) if bits <= 4096]
    return [case for bits in widths for case in random_cases(rng, bits, count)]


def test_every_pair_up_to_five_bits(compare):
    for bits in range(1, 6):
        values = range(1 - 2**bits, 2**bits)
        compare((bits, a, b) for a in values for b in values)


def test_edge_cases(compare):
    compare([case for bits in (32, 65, 256) for case in edge_cases(bits)], every_variant=True)
    compare(edge_cases(4096))


def test_signs_of_the_edge_cases(compare):
    signs = [(1, -1), (-1, 1), (-1, -1)]
    compare((bits, s * a, t * b) for bits, a, b in edge_cases(96) for s, t in signs)


def test_widths_around_word_boundaries(compare):
    rng = random.Random(2)
    compare(boundary_cases(rng, range(1, 18), 16) + boundary_cases(rng, (32, 63, 64, 127, 128), 3))


def test_every_count_of_common_twos(compare):
    compare((131, a << twos, b << twos) for twos in range(129) for a, b in [(6, 3), (5, 4)])


def test_numbers_that_are_too_large_for_their_width(compare):
    cases = []
    for bits in (1, 5, 33, 255):
        # The lowest and highest spare bits, on numbers that would be fine without them.
        for spare in (1 << bits, 1 << (bits | 31)):
            cases += [(bits, 1 + spare, m) for m in (1, 2)]
            cases += [(bits, 1, m + spare) for m in (0, 1, 2)]
    compare(cases, every_variant=True)


def test_every_quotient_of_three_bits(compare):
    compare((3, y, m, x) for y, m, x in itertools.product(range(9), repeat=3))


def quotient_cases(bits):
    top = (1 << bits) - 1
    room = (1 << (bits + 31) // 32 * 32) - 1
    cases = [(top, 1, x) for x in (0, 1, 2)]  # Modulo 1, the dividend may be 0 or 1.
    for m, unit in [(top, top - 1), (top - 1, top)]:
        cases += [
            (unit, m, 0),  # The quotient is 0, and yet the status is XGCD_OK.
            (unit, m, m),  # So it is for the largest dividend, which is not reduced.
            (1, m, m - 1),  # The largest quotient.
            (m - 1, m, m - 1),  # The largest product.
            (unit, m, min(m + 1, room)),  # The least dividend that is refused, if it fits.
            (unit, m, room),  # One with every spare bit set.
            (m, m, 1),  # No inverse.
            (m, m, 0),  # Nor is 0/0 allowed.
        ]
    return [(bits, *case) for case in cases]


def test_quotients_at_the_edges(compare):
    compare(quotient_cases(64), every_variant=True)
    compare(case for bits in (31, 32, 33, 63, 65, 255, 256, 257) for case in quotient_cases(bits))


def test_montgomery_forms(compare):
    """R may be below the modulus or far above it, and need not fill its words."""
    moduli = [(1, 1), (33, 2**33 - 1), (64, 2**64 - 2), (255, P), (256, 2**256 - 189)]
    radices = [1, 31, 32, 33, 255, 256, 260, 4095, 4096]
    compare((bits, m // 3 | 1, m, 1, r_bits) for bits, m in moduli for r_bits in radices)
    compare([(255, P - 2, P, 1, 260)], every_variant=True)


def test_every_count_of_bytes(compare):
    """No two bytes are alike, so one that goes to the wrong place shows."""
    numbers = [int.from_bytes(range(0x81, 0x81 + length), "big") for length in range(14)]
    compare((bits, a, 1) for a in numbers for bits in range(max(1, a.bit_length()), 112, 4))


def test_p25519_takes_any_256_bit_number(compare):
    values = [
        *(0, P, 2 * P),  # No inverse. The last has bit 255 set.
        *(1, P - 1, P + 1, 2**255 - 1),  # Around p, without bit 255.
        *(2**255, 2**255 + 2**224 - 1),  # Folding it in carries not at all, or into the top word.
        *(2**256 - 20, 2**256 - 19, 2**256 - 1),  # From the second on, the fold sets it again.
    ]
    compare([(256, x, P) for x in values], every_variant=True)


@pytest.mark.parametrize("bits", [2048, 4096])
def test_rsa_private_exponent(compare, bits):
    rng = random.Random(bits)
    p, q = (int(gmpy2.next_prime(rng.getrandbits(bits // 2) | 3 << bits // 2 - 2)) for _ in "pq")
    (d, *_), (coefficient, *_) = compare([(bits, 65537, (p - 1) * (q - 1)), (bits // 2, q, p)])
    assert gmpy2.powmod(2, 65537 * d, p * q) == 2
    assert coefficient * q % p == 1


def fitted(a, b):
    return max(1, a.bit_length(), b.bit_length()), a, b


def test_published_inverses(compare, vectors):
    rows = vectors("modinv.jsonl")
    pairs = [(int(row["x"], 0), int(row["m"], 0)) for row in rows]
    results = compare(fitted(x % m if x < 0 else x, m) for x, m in pairs)
    for row, (inverse, *_) in zip(rows, results, strict=True):
        assert inverse == (row["inverse"] and int(row["inverse"], 0)), row


def test_published_gcds(compare, vectors):
    rows = vectors("gcd.jsonl") + vectors("slow-inputs.jsonl")
    results = compare(fitted(int(row["a"], 0), int(row["b"], 0)) for row in rows)
    for row, (_, *bezout) in zip(rows, results, strict=True):
        for key, value in zip(("gcd", "x", "y"), bezout, strict=True):
            assert key not in row or value == int(row[key], 0), row


@pytest.mark.parametrize(
    ("compiler", "limit", "flags"),
    [
        ("clang", 256, [*SANITIZE, "-DXGCD_PORTABLE"]),
        pytest.param("gcc", 33, ["-O1"], marks=pytest.mark.slow),
    ],
    ids=["256-portable", "33"],
)
def test_a_library_with_a_lower_limit(tmp_path, compiler, limit, flags):
    compare = build(tmp_path, compiler, 64, [*flags, f"-DXGCD_MAX_BITS={limit}"])
    compare(edge_cases(limit), every_variant=True)
    compare(random_cases(random.Random(limit), limit, 300))


@pytest.mark.slow
def test_every_word_count_and_every_pair_of_eight_bits(compare):
    compare(boundary_cases(random.Random(3), range(1, 129), 12))
    compare((8, a, b) for a in range(256) for b in range(256))
