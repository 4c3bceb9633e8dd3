"""Forms, NUDUPL and the discriminant's derivation, against chiavdf and against first principles."""

import math

import gmpy2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import chia
from tests.support.forms import reduced_forms
from xgcd.model import Design, Request, Status, jump
from xgcd.model.primes import is_prime
from xgcd.model.vdf import Form, VdfRequest, VdfResult, derive_discriminant, nudupl
from xgcd.model.vdf.core import run
from xgcd.tb.lib.marks import slow

SEED = bytes(range(32))
DESIGN = Design(engine="vdf", width=64)
#: Negated primes, 1 modulo 8, by their length.
PRIME = {1024: -(3**646 + 1390), 2048: -(3**1292 + 5182)}


def repeat(step, form, times):
    for _ in range(times):
        form = step(form)
    return form


def by_nudupl(form):
    return nudupl(form).reduced()


# In -15 and -35 a form has a = c, and in all of them one has b = a.
@pytest.mark.parametrize(
    ("D", "classes"), [(-3, 1), (-7, 1), (-15, 2), (-23, 3), (-35, 2), (-47, 5), (-163, 1)]
)
def test_there_is_one_reduced_form_for_each_class(D, classes):
    assert len(reduced_forms(D)) == classes


@given(
    st.sampled_from([form for D in (-3, -15, -35, -9999) for form in reduced_forms(D)]),
    st.lists(st.integers(-1000, 1000), max_size=8),
)
def test_reduction_undoes_any_change_of_basis(form, shifts):
    a, b, c = form.a, form.b, form.c
    for r in shifts:
        a, b, c = a * r * r + b * r + c, -b - 2 * a * r, a
    assert Form(a, b, c).reduced() == form


@pytest.mark.parametrize(
    ("D", "a", "b", "cause"),
    [(-23, 0, 1, "positive a"), (-23, -2, 1, "positive a"), (-23, 5, 1, "4a"), (17, 2, 1, "neg")],
)
def test_what_is_no_positive_definite_form_is_refused(D, a, b, cause):
    with pytest.raises(ValueError, match=cause):
        Form.from_ab(D, a, b)


def test_nudupl_agrees_with_plain_squaring_on_every_small_form():
    refused = 0
    for form in (form for D in range(-3, -2000, -4) for form in reduced_forms(D)):
        if math.gcd(form.a, form.b) == 1:
            assert by_nudupl(form) == form.squared()
            continue
        refused += 1
        for square in (nudupl, Form.squared):
            with pytest.raises(ValueError):
                square(form)
    assert refused


@pytest.mark.parametrize("bits", [1024, 2048])
def test_nudupl_leaves_little_to_reduce(bits):
    form = Form.from_ab(PRIME[bits], 2, 1)
    steps = []
    for _ in range(60):
        near, form = nudupl(form).normalized(), form.squared()
        steps.append(0)
        while near != form:
            assert not near.is_reduced
            near = Form(near.c, -near.b, near.a).normalized()
            steps[-1] += 1
    assert max(steps) <= 2


@pytest.mark.parametrize("square", [Form.squared, by_nudupl])
@pytest.mark.parametrize(("bits", "iterations"), [(64, 1), (72, 500), (520, 9), (1024, 300)])
def test_squaring_matches_chiavdf(square, bits, iterations):
    start = Form.from_ab(chia.discriminant(SEED, bits), 2, 1)
    assert repeat(square, start, iterations) == chia.squared(SEED, bits, iterations)


@pytest.mark.parametrize("long", [False, slow(True)])
def test_the_public_vectors(vectors, long):
    derived = {}
    for row in vectors("classgroup.jsonl"):
        if (row["iterations"] > 100) != long:
            continue
        D, expected = int(row["discriminant"], 0), Form(*(int(row[name], 0) for name in "abc"))
        assert chia.deserialize(D, bytes.fromhex(row["chia_form"])) == expected
        for square in (Form.squared, by_nudupl):
            assert repeat(square, Form.from_ab(D, 2, 1), row["iterations"]) == expected
        derived[row["seed"], row["bits"]] = D
    for (seed, bits), D in derived.items():
        assert derive_discriminant(bytes.fromhex(seed), bits) == D


# The counter carries in the second seed, and wraps round in the third.
@pytest.mark.parametrize("seed", [SEED, b"\x01\xff\xfe", b"\xff" * 4, b"\0" * 100], ids=len)
@pytest.mark.parametrize("bits", [16, 24, 64, 248, 256, 264, 520])
def test_the_derivation_is_chias(seed, bits):
    assert derive_discriminant(seed, bits) == chia.discriminant(seed, bits)


@pytest.mark.parametrize("bits", [1032, slow(2048)])
def test_the_derivation_goes_on_where_chiavdf_stops(bits):
    D = derive_discriminant(SEED, bits)
    assert (D.bit_length(), D % 8, gmpy2.is_prime(-D)) == (bits, 1, True)


@pytest.mark.parametrize(
    ("seed", "bits", "cause"),
    [
        *((SEED, bits, f"multiple of 8 .* not {bits}") for bits in (-8, 0, 8, 65, 2056, 64.0)),
        (b"", 64, "empty"),
        (b"\0", 1024, "yields no prime"),  # One byte gives only 64 candidates.
    ],
)
def test_what_has_no_discriminant_is_refused(seed, bits, cause):
    with pytest.raises(ValueError, match=cause):
        derive_discriminant(seed, bits)


def test_primes():
    # The last two pass Miller and Rabin's test for the first 9 and the first 13 prime bases.
    hard = [4099**2, 2**127 - 1, 3825123056546413051, 3317044064679887385961981]
    for n in [*range(-2, 9000), *range(2**64, 2**64 + 2000), *hard]:
        assert is_prime(n) == (n > 1 and gmpy2.is_prime(n)), n


@pytest.mark.parametrize(
    ("request_", "status", "form", "iterations"),
    [
        (VdfRequest(23, 2, 1, 1), Status.OK, (2, -1, 3), 1),
        (VdfRequest(23, 3, -1, 0), Status.OK, (2, 1, 3), 0),
        (VdfRequest(23, 1, 1, 3), Status.OK, (1, 1, 6), 3),
        (VdfRequest(20, 1, 0, 1), Status.BAD_OPERANDS, (0, 0, 0), 0),
        (VdfRequest(23, 0, 1, 1), Status.BAD_OPERANDS, (0, 0, 0), 0),
        (VdfRequest(23, 5, 1, 1), Status.BAD_OPERANDS, (0, 0, 0), 0),
        # The square of (2, 1, 5) is (3, 3, 4), which can be reached and not squared.
        (VdfRequest(39, 2, 1, 1), Status.OK, (3, 3, 4), 1),
        (VdfRequest(39, 2, 1, 2), Status.NO_INVERSE, (0, 0, 0), 1),
    ],
)
def test_the_engines_model(request_, status, form, iterations):
    a, b, c = form
    assert run(DESIGN, request_) == VdfResult(status=status, a=a, b=b, c=c, iterations=iterations)


@pytest.mark.parametrize(
    ("name", "value"),
    [("discriminant", -23), ("a", 2**32), ("b", 2**32), ("b", -(2**32) - 1), ("iterations", 2**64)],
)
def test_the_model_takes_only_what_the_ports_carry(name, value):
    with pytest.raises(ValueError, match=f"{name} = .* does not fit"):
        run(DESIGN, VdfRequest(**vars(VdfRequest(23, 2, 1, 1)) | {name: value}))


def test_each_model_refuses_the_other_kind_of_design():
    with pytest.raises(ValueError, match="needs the vdf engine, not pm"):
        run(Design(width=64), VdfRequest(23, 2, 1, 1))
    with pytest.raises(ValueError, match="the vdf engine has no budget"):
        jump.run(DESIGN, Request(3, 7))
