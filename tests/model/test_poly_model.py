"""Polynomial divsteps, jumpdivsteps and the engine's rows, against FLINT."""

from functools import partial
from itertools import product
from math import gcd
from random import Random

import pytest
from flint import fmpq_poly, fmpz_poly
from hypothesis import given
from hypothesis import strategies as st

from tests.support import poly_oracle as oracle
from xgcd.model import Design, Request, Status
from xgcd.model import jump as integers
from xgcd.model.poly import Ring, core, rows
from xgcd.model.poly.divsteps import divsteps, integer_divsteps
from xgcd.model.poly.gcd import integer_xgcd, xgcd
from xgcd.model.poly.jump import jumpdivsteps, transition
from xgcd.model.poly.matrices import Saturated, Sheared, Unsaturated

FORMS = (Saturated, Sheared, Unsaturated)
METHODS = {"divsteps": divsteps} | {f.__name__: partial(jumpdivsteps, form=f) for f in FORMS}

primes = st.sampled_from([2, 3, 7, 4591, 2**61 - 1, 2**255 - 19])
# Zeros are common, since they make the long runs without a swap.
polynomials = st.lists(st.just(0) | st.integers(-2, 2) | st.integers(-(2**70), 2**70), max_size=12)
each_form = pytest.mark.parametrize("form", FORMS)


def every(values, length):
    return map(list, product(values, repeat=length))


def times(a, b):
    return oracle.integers(fmpz_poly(a) * fmpz_poly(b))


@pytest.mark.parametrize(("prime", "length"), [(2, 6), (3, 4), (5, 2)])
def test_every_small_pair(prime, length):
    for a, b in product(every(range(prime), length), repeat=2):
        assert xgcd(prime, a, b) == (*oracle.xgcd(prime, a, b), 1)


@pytest.mark.parametrize("method", METHODS)
@given(primes, polynomials, polynomials, polynomials.filter(any) | st.just([1]))
def test_pairs_with_a_common_factor(method, prime, a, b, common):
    a, b = times(a, common), times(b, common)
    assert xgcd(prime, a, b, METHODS[method]) == (*oracle.xgcd(prime, a, b), 1)


@pytest.mark.parametrize("modulus", [0, 1, -7, 4591 * 4621])
def test_a_modulus_that_is_not_prime_is_refused(modulus):
    with pytest.raises(ValueError, match=f"a prime modulus, not {modulus}"):
        xgcd(modulus, [1, 1], [1])


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("f", [[], [0, 1]])
def test_steps_need_a_constant_term_in_f(method, f):
    with pytest.raises(ValueError, match="constant term"):
        METHODS[method](7, 3, 1, f, [1])


def test_one_step_is_the_papers_matrix():
    f, g = [2, 1], [3, 4]
    assert divsteps(11, 1, 1, f, g) == (0, g, [6], [], [0, 1], [3], [9])
    assert divsteps(11, 1, 0, f, g) == (1, f, [5], [0, 1], [], [8], [2])


@given(st.integers(0, 30), st.integers(-4, 4), polynomials, polynomials)
def test_the_matrix_leads_to_f_and_g_over_the_integers(n, delta, f, g):
    f = [3, *f]
    _, last_f, last_g, u, v, q, r = integer_divsteps(n, delta, f, g)
    for last, left, right in ((last_f, u, v), (last_g, q, r)):
        assert fmpz_poly(times(left, f)) + fmpz_poly(times(right, g)) == fmpz_poly([0] * n + last)


def check_integer_xgcd(a, b):
    found = integer_xgcd(a, b)
    common, s, t = map(fmpz_poly, found[:3])
    assert found.gcd == oracle.integers(fmpz_poly(a).gcd(fmpz_poly(b)))
    assert s * fmpz_poly(a) + t * fmpz_poly(b) == found.scale * common
    assert found.scale > 0
    assert gcd(found.scale, *found.s, *found.t) == 1
    if found.gcd:
        _, *rational = fmpq_poly(a).xgcd(fmpq_poly(b))
        assert [each * found.scale * found.gcd[-1] for each in rational] == [s, t]


def test_every_small_integer_pair():
    for a, b in product(every([-2, 0, 1, 3], 3), repeat=2):
        check_integer_xgcd(a, b)


@given(polynomials, polynomials, polynomials.filter(any) | st.just([1]))
def test_integer_pairs_with_a_common_factor(a, b, common):
    check_integer_xgcd(times(a, common), times(b, common))


def test_integer_coefficients_stay_as_short_as_a_resultant():
    random = Random(1)
    a, b = ([random.randint(1, 99) for _ in range(length)] for length in (13, 12))
    last = integer_divsteps(23, 1, a, b)
    longest = max(c.bit_length() for each in last[1:] for c in each)
    assert longest < 2 * fmpz_poly(a).resultant(fmpz_poly(b)).bit_length()


@each_form
@given(primes, st.integers(0, 40), st.integers(-9, 9), polynomials, polynomials, st.integers(2, 9))
def test_jumps_end_where_single_steps_do(form, prime, n, delta, f, g, slots):
    f, g = [c % prime for c in [-1, *f]], [c % prime for c in g]
    jumped = jumpdivsteps(prime, n, delta, f, g, form=form, slots=slots)
    assert jumped == divsteps(prime, n, delta, f, g)


@each_form
def test_every_short_jump_down_to_single_steps(form):
    for f, g, delta in product(every(range(2), 4), every(range(2), 5), (-1, 0, 1)):
        job = (2, 5, delta, [1, *f], g)
        assert jumpdivsteps(*job, form=form, slots=1 + form.spare) == divsteps(*job)


@pytest.mark.parametrize("slots", [2, 8])
def test_what_each_form_stores(slots):
    def stored(form, delta, g):
        _, matrix = transition(7, 4, delta, [1, 2, 3], g, form=form, slots=slots)
        return matrix.u, matrix.v, matrix.q, matrix.r

    u, v, q, r = (each + [0] * (5 - len(each)) for each in divsteps(7, 4, 1, [1, 2, 3], [4, 5])[3:])
    assert stored(Unsaturated, 1, [4, 5]) == (u, v, q, r)
    assert stored(Sheared, 1, [4, 5]) == (u[1:], v[1:], q[:4], r[:4])
    assert stored(Saturated, 1, [4, 5]) == (u[:4], v[:4], q[:4], r[:4])

    # With no swap the upper row is (x⁴, 0), and with one in the first step alone it is (0, x⁴).
    one, zero = [1, 0, 0, 0], [0, 0, 0, 0]
    assert stored(Saturated, 1, [])[:2] == (one, zero)
    assert stored(Saturated, 5, [4, 5])[:2] == (zero, one)
    assert stored(Sheared, 1, [])[:2] == (one[::-1], zero)


def test_a_leaf_must_hold_one_step():
    with pytest.raises(ValueError, match="needs 2 slots in this form, not 1"):
        jumpdivsteps(7, 3, 1, [1], [1], form=Unsaturated, slots=1)


@pytest.mark.parametrize(("prime", "degree"), [(2, 2), (2, 5), (3, 3), (5, 2)])
def test_the_rows_invert_every_element_for_every_modulus(prime, degree):
    for tail in every(range(prime), degree):
        ring = Ring(prime, (*tail, 1))
        for operand in every(range(prime), degree):
            assert rows.invert(ring, operand) == oracle.inverse(ring, operand)


def test_the_cores_statuses():
    design, zeros = Design(engine="poly", ring="5:x^2-1"), (0, 0)
    assert core.run(design, [2, 0]) == core.PolyResult(Status.OK, (3, 0))
    assert core.run(design, [1, 1]) == core.PolyResult(Status.NO_INVERSE, zeros)
    assert core.run(design, [1, 5]) == core.PolyResult(Status.BAD_OPERANDS, zeros)


def test_each_model_refuses_the_others_designs():
    with pytest.raises(ValueError, match="the poly engine has no budget"):
        integers.run(Design(engine="poly", ring="5:x^2-1"), Request(3, 5))
    with pytest.raises(ValueError, match="not of pm"):
        core.run(Design(width=8), [1, 0])


def check_vector(row, method):
    ring = Ring.parse(row["ring"])
    if method == "rows":
        inverse = rows.invert(ring, [c % ring.prime for c in row["poly"]])
    else:
        common, s, t, _ = xgcd(ring.prime, row["poly"], ring.modulus, METHODS[method])
        assert (common, s, t) == oracle.xgcd(ring.prime, row["poly"], ring.modulus)
        inverse = s + [0] * (ring.degree - len(s)) if common == [1] else None
    assert (inverse and list(map(ring.centred, inverse))) == row["inverse"]


@pytest.mark.parametrize(
    ("method", "ring", "invertible"),
    [
        ("rows", "sntrup761-rq", True),
        ("rows", "sntrup761-r3", False),
        ("divsteps", "sntrup761-rq", True),
        ("divsteps", "sntrup761-r3", False),
        ("Saturated", "sntrup761-r3", False),
        ("Sheared", "sntrup761-r3", True),
        ("Unsaturated", "sntrup761-rq", True),
    ],
)
def test_one_vector_of_each_kind(vectors, method, ring, invertible):
    kinds = {(row["ring"], bool(row["inverse"])): row for row in vectors("sntrup761.jsonl")}
    check_vector(kinds[ring, invertible], method)


@pytest.mark.slow
@pytest.mark.parametrize("method", ["rows", "divsteps"])
def test_all_vectors(vectors, method):
    for row in vectors("sntrup761.jsonl"):
        check_vector(row, method)


@pytest.mark.slow
@each_form
def test_each_form_takes_a_third_of_the_vectors_and_every_zero_divisor(vectors, form):
    for number, row in enumerate(vectors("sntrup761.jsonl")):
        if FORMS[number % 3] is form or not row["inverse"]:
            check_vector(row, form.__name__)
