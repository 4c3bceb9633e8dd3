"""With the glue, Mbed TLS answers as it does without. This runs on the host, with no device."""

import math
import random
from ctypes import c_uint32

import pytest
from c_tools import DRIVER, run, tool
from host_bignum import MAX_BITS, build_pair
from signer import HERE as EXAMPLE

from xgcd.model import MODULI

PRIME = MODULI["p256"]
# Around the ends of words and limbs, and of what libxgcd takes.
WIDTHS = (32, 33, 64, 65, 96, 256, MAX_BITS, MAX_BITS + 1)
# What an output holds beforehand: long, negative, and with no zero limb.
STALE = -(3**700)
BAD_INPUT_DATA, NOT_ACCEPTABLE = -0x04, -0x0E


@pytest.fixture(scope="module", params=[32, 64], ids="{}-bit limbs".format)
def pair(request, source, tmp_path_factory):
    return build_pair(source, tmp_path_factory.mktemp("bignum"), request.param)


@pytest.fixture
def glued(pair):
    for counter in ("locked_calls", "original_calls"):
        pair[1].take(counter)
    yield pair[1]
    assert pair[1].take("locks_held") == 0


def operands():
    """Odd, even and forbidden moduli, with numbers in range, out of it, and with no inverse."""
    yield from ((a, n) for a in range(-3, 11) for n in range(-3, 10))
    chance = random.Random(1)
    for width in WIDTHS:
        odd = chance.getrandbits(width) | 1 << width - 1 | 1
        for n in (odd, odd - 1, 3 * (odd >> 2 | 1)):
            a = chance.randrange(n)
            numbers = (0, 1, n - 1, n, a, a | 1, a - a % 3, -a, a + (n << 70))
            yield from ((number, n) for number in numbers)


@pytest.mark.parametrize("arguments", ["XAN", "AAN", "NAN", "XNN"])
def test_the_public_inversion_keeps_its_contract(pair, arguments):
    errors = set()
    for a, n in operands():
        unchanged, glued = (each.call("inv_mod", arguments, X=STALE, A=a, N=n) for each in pair)
        assert glued == unchanged, (a, n)
        error, values = glued
        errors.add(error)
        if not error:
            assert values[arguments[0]] == pow(a, -1, n)
    assert errors == {BAD_INPUT_DATA, NOT_ACCEPTABLE, *([] if arguments == "XNN" else [0])}


@pytest.mark.parametrize("arguments", ["GIAN", "-IAN", "-AAN", "AIAN", "G-AN", "N-AN"])
def test_the_inversion_that_ecdsa_calls_keeps_its_contract(pair, arguments):
    for index, (a, n) in enumerate(operands()):
        values = {"G": STALE, "I": STALE, "A": a, "N": n, "spare_limbs": index % 2}
        unchanged, glued = (each.call("gcd_modinv_odd", arguments, **values) for each in pair)
        assert glued == unchanged, (a, n)


@pytest.mark.parametrize(
    ("function", "a", "n", "calls"),
    [
        ("inv_mod", 5, PRIME, (1, 0)),
        ("inv_mod", 65537, PRIME - 3, (1, 0)),
        ("inv_mod", 2, 2**MAX_BITS - 1, (1, 0)),
        ("inv_mod", 2, 2**MAX_BITS + 1, (0, 1)),
        ("inv_mod", 6, 15, (1, 1)),
        ("gcd", 5, PRIME, (0, 1)),
    ],
    ids=["odd", "even", "widest", "too wide", "no inverse", "gcd"],
)
def test_which_library_does_the_work(glued, function, a, n, calls):
    glued.call(function, "XAN", X=0, A=a, N=n)
    assert (glued.take("locked_calls"), glued.take("original_calls")) == calls


@pytest.mark.parametrize("name", ["p25519", "p256", "p521"])
def test_the_width_is_that_of_the_modulus(glued, name):
    n = MODULI[name]
    for a in (1, 3**40, n - 1):
        glued.call("gcd_modinv_odd", "-IAN", I=0, A=a, N=n, spare_limbs=1)
        assert glued.take("last_bits") == n.bit_length()


@pytest.mark.parametrize("a", [5**110, 7**90], ids=["an inverse", "none"])
def test_the_buffers_are_cleared(glued, a):
    n = 7**91
    secrets = [a, n, *([pow(a, -1, n)] if math.gcd(a, n) == 1 else [])]
    words = {secret >> shift & 0xFFFFFFFF for secret in secrets for shift in range(0, 256, 32)}
    glued.c.invert_and_look(a.to_bytes(32, "little"), n.to_bytes(32, "little"))
    assert glued.take("locked_calls") == 1
    assert words.isdisjoint((c_uint32 * 16).in_dll(glued.c, "left_behind"))


@pytest.mark.parametrize("version", ["0x03060400", "0x04000000"])
def test_another_version_does_not_compile(source, tmp_path, version):
    program = tmp_path / "other.c"
    program.write_text(
        "#include <mbedtls/build_info.h>\n#undef MBEDTLS_VERSION_NUMBER\n"
        f'#define MBEDTLS_VERSION_NUMBER {version}\n#include "xgcd_mbedtls.c"\n'
    )
    folders = (EXAMPLE, DRIVER / "include", source / "include", source / "library")
    done = run(tool("gcc"), *(f"-I{each}" for each in folders), "-E", program, check=False)
    assert done.returncode
    assert "needs Mbed TLS 3.6.5" in done.stderr


def test_cppcheck():
    checks = ["--std=c99", "--enable=warning,style,performance,portability", "--inline-suppr"]
    settings = ["-DMBEDTLS_VERSION_NUMBER=0x03060500", "-DDEVICE=NULL", f"-I{DRIVER / 'include'}"]
    run(tool("cppcheck"), "--quiet", "--error-exitcode=1", *checks, *settings, EXAMPLE)
