"""Rings, their spellings, and the designs that name them."""

import re

import pytest
from flint import fmpz, fmpz_poly, nmod_poly

from xgcd.model import PRESETS, Design, DesignError
from xgcd.model.poly import RINGS, Ring, RingError
from xgcd.model.poly.ring import outline


@pytest.mark.parametrize(
    ("text", "prime", "modulus", "spelling"),
    [
        ("7:x^5-x-1", 7, (6, 6, 0, 0, 0, 1), "7:x^5-x-1"),
        (" 7 : -1 + 13*X + x^2 ", 7, (6, 6, 1), "7:x^2-x-1"),
        ("7:x^2 − x − 1", 7, (6, 6, 1), "7:x^2-x-1"),
        ("5:6x^3+x+x+5", 5, (0, 2, 0, 1), "5:x^3+2x"),
        ("7:x**2 + 2*xbar", 7, (0, 2, 1), "7:x^2+2x"),
        ("2:x^2-1", 2, (1, 0, 1), "2:x^2+1"),
        ("32749:x^2", 32749, (0, 0, 1), "32749:x^2"),
    ],
)
def test_spellings(text, prime, modulus, spelling):
    ring = Ring.parse(text)
    assert (ring.prime, ring.modulus, str(ring)) == (prime, modulus, spelling)
    assert Ring.parse(spelling) == ring


@pytest.mark.parametrize("name", RINGS)
def test_each_name_is_a_preset_and_stands_for_its_spelling(name):
    assert str(Ring.parse(RINGS[name])) == str(Ring.parse(name.upper())) == name
    assert PRESETS[name] == Design(engine="poly", ring=RINGS[name])
    assert outline(name) == outline(RINGS[name])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sntrup762-rq", "there is no ring 'sntrup762-rq'"),
        ("", "there is no ring ''"),
        ("9:x^2+1", "a prime from 2 to 32749, not 9"),
        ("0:x^2+1", "not 0"),
        ("32771:x^2+1", "not 32771"),
        ("7:x+1", "a degree from 2 to 65535, not 1"),
        ("7:x^999999999", "not 999999999"),
        ("7:2x^2+1", "must be monic, but it leads with 2"),
        ("7:7x^3+x^2", "leads with 0"),
        ("7:x^2+y", "a term '+y'"),
        ("7:x^2+", "a term '+'"),
        ("7:x^02", "a term '+x^02'"),
        ("7:x^2+010", "no leading zero"),
        ("011:x^2", "there is no ring"),
        ("7:x^2+*x", "a term '+*x'"),
        ("7:x^5 1", "a term '+x^5 1'"),  # not x^51
    ],
)
def test_bad_rings(text, cause):
    with pytest.raises(RingError, match=re.escape(cause)):
        Ring.parse(text)


@pytest.mark.parametrize("name", [name for name in RINGS if name.startswith("ntru")])
def test_ntrus_rings_are_fields_modulo_a_cyclotomic_polynomial(name):
    ring, (n, prime) = Ring.parse(name), re.search(r"(?:2048|4096|hrss)(\d+)-s(\d)", name).groups()
    modulus = nmod_poly(list(ring.modulus), ring.prime)
    assert modulus == nmod_poly(fmpz_poly.cyclotomic(int(n)), int(prime))
    assert modulus.factor()[1] == [(modulus, 1)]


@pytest.mark.parametrize("name", ["bike1", "bike3", "bike5"])
def test_bikes_lengths_are_primes_of_which_two_is_a_primitive_root(name):
    r = Ring.parse(name).degree
    assert fmpz(r).is_prime()
    assert all(pow(2, (r - 1) // int(factor), r) != 1 for factor, _ in fmpz(r - 1).factor())


@pytest.mark.parametrize(
    ("options", "lanes", "steps"),
    [
        ({"ring": "bike3"}, 144, 36),
        ({"ring": "bike1", "lanes": 512}, 512, 1),
        ({"ring": "bike1", "pass_steps": 1}, 144, 1),
        ({"ring": "bike1", "pass_steps": 20}, 140, 20),
        ({"ring": "bike1", "pass_steps": 160}, 160, 160),
        ({"ring": "sntrup761-r3", "pass_steps": 1}, 1522, 1),
        ({"ring": "2:x^5+1", "pass_steps": 3}, 9, 3),
    ],
)
def test_the_usual_numbers(options, lanes, steps):
    design = Design(engine="poly", **options)
    assert (design.lanes, design.pass_steps) == (lanes, steps)


def test_centred_residues():
    assert [Ring.parse("5:x^2").centred(c) for c in range(-3, 4)] == [2, -2, -1, 0, 1, 2, -2]
    assert [Ring.parse("2:x^2").centred(c) for c in range(-1, 3)] == [1, 0, 1, 0]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"ring": ""}, "needs a ring's name"),
        ({"ring": "7:x"}, "a degree from 2"),
        ({"lanes": 11}, "lanes must be from 1 to 10 in this ring, not 11"),
        ({"lanes": -1}, "not -1"),
        ({"lanes": False}, "not False"),
        ({"pass_steps": 2}, "share a pass only where the prime is 2 or 3, not 7"),
        ({"pass_steps": 11}, "share a pass only where the prime is 2 or 3, not 7"),
        ({"ring": "bike1", "pass_steps": -1}, "pass steps must be from 1 to 181 in this ring"),
        ({"ring": "3:x^5+1", "pass_steps": 11}, "pass steps must be from 1 to 10 in this ring"),
        ({"ring": "bike1", "lanes": 64, "pass_steps": 5}, "multiple of the 5 pass steps, not 64"),
        ({"ring": "bike1", "lanes": 1024, "pass_steps": 64}, "at most 32768, not 1024 × 64"),
        ({"width": 64}, "width is an option of the GCD engines, not of poly"),
        ({"steps": 2}, "steps is an option of the jump engine, not of poly"),
        ({"engine": "pm", "width": 64}, "ring is an option of the poly engine, not of pm"),
    ],
)
def test_bad_designs(options, cause):
    with pytest.raises(DesignError, match=cause):
        Design(**{"engine": "poly", "ring": "7:x^5-x-1"} | options)
