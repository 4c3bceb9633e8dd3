"""Chia's 100 bytes. chiavdf decodes only the bytes that it would write, so it checks both ways."""

import math
import random

import pytest

from tests.support import chia
from tests.support.forms import reduced_forms
from xgcd.model.vdf import Form, decode_form, encode_form
from xgcd.model.vdf.partial_gcd import partial_gcd
from xgcd.tb.lib.marks import slow

SEED = bytes(range(32))
D64 = chia.discriminant(SEED, 64)
SOUND = chia.prove(SEED, 64, 50)[0]


def check(form):
    data = encode_form(form)
    assert chia.deserialize(form.discriminant, data) == form
    assert decode_form(form.discriminant, data) == form
    return data


def with_length(bits, a, b):
    """A form with this a and b, whose discriminant has ``bits`` bits."""
    return Form(a, b, (2**bits - 1 + b * b) // (4 * a))


def random_form(rng, bits, a_bits):
    a = rng.getrandbits(a_bits) | 1 << (a_bits - 1)
    return with_length(bits, a, rng.randrange(-a, a) | 1).reduced()


def plain_euclid(a, b):
    bound, s, t = math.isqrt(a), 0, 1
    while b > bound:
        a, b, s, t = b, a % b, t, s - a // b * t
    return b, t


def changed(data, index, value):
    return data[:index] + bytes([value]) + data[index + 1 :]


def test_the_identity_and_the_generator_are_flags():
    assert check(Form.from_ab(D64, 1, 1)) == chia.IDENTITY
    assert check(Form.from_ab(D64, 2, 1)) == chia.GENERATOR
    assert check(Form.from_ab(D64, 2, -1))[0] == 1
    assert encode_form(Form.from_ab(D64, 2, 5)) == chia.GENERATOR
    assert decode_form(-7, chia.GENERATOR) == chia.deserialize(-7, chia.GENERATOR) == Form(1, 1, 2)


def test_the_public_vectors(vectors):
    for row in vectors("classgroup.jsonl"):
        assert check(Form(*(int(row[name], 0) for name in "abc"))).hex() == row["chia_form"]


@pytest.mark.parametrize("limit", [1500, slow(20_000)])
def test_every_form_of_the_small_discriminants(limit):
    """Among them are a = b, a = c, and forms that are not primitive."""
    for D in range(-3, -limit, -4):
        for form in reduced_forms(D):
            root = math.isqrt(form.a)
            if root * root == form.a > abs(form.b) and math.gcd(form.a, form.b) == root:
                with pytest.raises(ValueError, match="cannot hold a form whose a is a square"):
                    encode_form(form)
            else:
                check(form)


@pytest.mark.parametrize("count", [100, slow(5000)])
@pytest.mark.parametrize("bits", [31, 32, 33, 64, 127, 250, 256, 481, 512, 993, 1000, 1024])
def test_forms_of_every_size(bits, count):
    rng = random.Random(bits)
    forms = (
        random_form(rng, bits, a_bits)
        for _ in range(count)
        for a_bits in (bits // 2 - 1, rng.randrange(12, bits // 2))
    )
    # The others may be among the forms that the format cannot hold.
    encodings = [check(form) for form in forms if math.gcd(form.a, form.b) == 1]
    assert {data[0] for data in encodings} == {0, 1, 2, 3}


@pytest.mark.parametrize(("bits", "count"), [(248, 3000), slow(480, 30_000), slow(1024, 30_000)])
def test_chias_partial_gcd_sometimes_goes_a_step_further_than_euclids(bits, count):
    rng = random.Random(bits)
    further = 0
    for _ in range(count):
        form = random_form(rng, bits, bits // 2 - 1)
        assert chia.deserialize(form.discriminant, encode_form(form)) == form
        further += partial_gcd(form.a, abs(form.b)) != plain_euclid(form.a, abs(form.b))
    assert further


def test_that_step_is_in_one_of_chias_own_results():
    end = chia.prove(SEED, 1024, 415)[0]
    form = decode_form(chia.discriminant(SEED, 1024), end)
    assert partial_gcd(form.a, abs(form.b)) != plain_euclid(form.a, abs(form.b))


@pytest.mark.parametrize("g", [2, 255, 256, 65535, 65536, 2**200 + 1])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_factor_of_a_and_t_takes_its_bytes_from_theirs(g, sign):
    # Here t is ±g, and the quotient is about g − 1.
    a = g * 2**300
    data = check(with_length(1024, a, sign * ((g - 1) * 2**300 + 1)))
    size = (g.bit_length() + 7) // 8
    assert data[1] == size - 1
    assert data[-2 * size :] == g.to_bytes(size, "little") + (g - 1).to_bytes(size, "little")


@pytest.mark.parametrize(
    ("D", "data", "cause"),
    [
        (D64, b"", "100 bytes, not 0"),
        (D64, SOUND[:-1], "100 bytes, not 99"),
        (D64, SOUND + b"\0", "100 bytes, not 101"),
        (D64, bytes(100), "its a is 0"),
        (D64, changed(SOUND, 0, 0x10), "10 is no valid first byte"),
        (D64, changed(SOUND, 1, 2), "second byte is too large"),
        (D64, changed(SOUND, 10, 1), "only zeros may follow its first 10 bytes"),
        (D64, changed(SOUND, 0, SOUND[0] ^ 2), "4a does not divide|not canonical"),
        (D64, changed(SOUND, 9, 4), "not reduced"),  # b is larger by 4a.
        (D64, changed(SOUND, 8, 0), "other bytes for the same form"),  # g is 0, for 1.
        (
            D64,
            bytes([0, 0, 2, 0, 0, 0, 1, 0, 1]).ljust(100, b"\0"),
            "other bytes",
        ),  # (2, 1) in full
        (D64, changed(chia.GENERATOR, 0, 12), "0c is no valid first byte"),
        (D64, changed(chia.IDENTITY, 99, 1), "only zeros may follow the flag 04"),
        (D64 - 8, SOUND, "of another discriminant: no b fits"),
        (-59, chia.GENERATOR, "1 modulo 8"),
        (-20, chia.IDENTITY, "1 modulo 4"),
        (17, chia.IDENTITY, "negative"),
        (1 - 2**1025, chia.IDENTITY, "up to 1024 bits, not 1025"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(D, data, cause):
    with pytest.raises(ValueError, match=cause):
        decode_form(D, data)


@pytest.mark.parametrize("bits", [16, 72, 1024])
def test_a_flipped_bit_is_refused_unless_chiavdf_reads_the_same_other_form(bits):
    D, sound = chia.discriminant(SEED, bits), chia.prove(SEED, bits, 50)[0]
    others = []
    for bit in range(800):
        data = changed(sound, bit // 8, sound[bit // 8] ^ 1 << bit % 8)
        try:
            form = decode_form(D, data)
        except ValueError as error:
            assert str(error).startswith("Chia's form is ")
        else:
            assert form == chia.deserialize(D, data) != chia.deserialize(D, sound)
            others.append(bit)
    assert others[0] == 0  # The sign of b gives the inverse.
