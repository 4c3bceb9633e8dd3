"""Composition, and Wesolowski's proof from checkpoints, against chiavdf and first principles."""

import itertools
import math

import pytest

from tests.support import chia
from tests.support.forms import reduced_forms
from xgcd.model.vdf import Form, encode_form, verify_proof
from xgcd.model.vdf.composition import compose, identity, power
from xgcd.model.vdf.prover import ProofPlan, build_proof
from xgcd.model.vdf.wesolowski import challenge

SEED = bytes(range(32))
D64 = chia.discriminant(SEED, 64)
PRIME = challenge(chia.GENERATOR, chia.IDENTITY)


def product_by_search(first, second):
    """Dirichlet's definition: the product's B meets three congruences."""
    D, mean = first.discriminant, (first.b + second.b) // 2
    d = math.gcd(first.a, second.a, mean)
    A = first.a * second.a // d**2
    (B,) = (
        B
        for B in range(1, 2 * A, 2)
        if (B - first.b) % (2 * first.a // d) == (B - second.b) % (2 * second.a // d) == 0
        and (mean * B - (first.b * second.b + D) // 2) // d % (2 * A) == 0
    )
    return Form.from_ab(D, A, B).reduced()


def checkpoints(plan, form):
    kept = []
    for done in range(max(plan.iterations, 1)):
        if done % plan.spacing == 0:
            kept.append(form)
        form = form.squared()
    return kept


@pytest.mark.parametrize("D", [-3, -15, -23, -231, -351, -1155, -2999, -3375])
def test_every_product_in_a_small_group(D):
    group = [form for form in reduced_forms(D) if math.gcd(form.a, form.b, form.c) == 1]
    for first, second in itertools.product(group, repeat=2):
        assert compose(first, second) == product_by_search(first, second)
    assert {power(form, len(group)) for form in group} == {identity(D)}


def test_powers_of_1024_bits():
    form = chia.squared(SEED, 1024, 20)
    assert power(form, 0) == identity(form.discriminant)
    assert compose(power(form, 2**30 - 12345), power(form, 12345)) == chia.squared(SEED, 1024, 50)


@pytest.mark.parametrize("iterations", [0, 1, 263, 264, 265, 299, 300, 301])
@pytest.mark.parametrize("shape", [(1, 1), (1, 7), (3, 1), (5, 4), (4, 100)])
def test_any_plan_gives_the_power_of_the_quotient(iterations, shape):
    plan, start = ProofPlan(iterations, *shape), chia.squared(SEED, 64, 20)
    proof = build_proof(plan, checkpoints(plan, start), PRIME)
    assert proof == power(start, 2**iterations // PRIME)


@pytest.mark.parametrize("iterations", [1, 2, 10, 1000, 10**6, 10**9 + 7, 2**64 - 1])
def test_a_plan_has_at_most_the_root_of_checkpoints_and_of_buckets(iterations):
    plan, root = ProofPlan.for_iterations(iterations), math.isqrt(iterations) + 1
    assert -(-iterations // plan.spacing) <= root
    assert 2**plan.digit_bits <= root


@pytest.mark.parametrize(("iterations", "share"), [(1000, 0.5), (100_000, 0.25)])
def test_the_host_composes_far_less_often_than_the_core_squares(monkeypatch, iterations, share):
    plan, calls = ProofPlan.for_iterations(iterations), itertools.count()

    def counted(first, second):
        next(calls)
        return first

    monkeypatch.setattr("xgcd.model.vdf.prover.compose", counted)
    monkeypatch.setattr("xgcd.model.vdf.composition.compose", counted)
    build_proof(plan, [identity(D64)] * -(-iterations // plan.spacing), PRIME)
    assert iterations / 20 < next(calls) < share * iterations


def test_the_verifier_takes_chias_proof_and_nothing_near_it():
    end, proof = chia.prove(SEED, 64, 400)
    sound = {"start": chia.GENERATOR, "end": end, "proof": proof, "iterations": 400}
    assert verify_proof(D64, *sound.values())
    for change in [
        {"start": chia.IDENTITY},
        {"end": proof},
        {"proof": bytes([proof[0] ^ 1]) + proof[1:]},
        {"iterations": 399},
        {"iterations": 2**64 - 1},
    ]:
        assert not verify_proof(D64, **sound | change)
    for change, cause in [
        ({"proof": proof[:50]}, "the proof: .* 100 bytes, not 50"),
        ({"end": bytes(100)}, "the end: .* damaged"),
        ({"iterations": -1}, "at least 0, not -1"),
    ]:
        with pytest.raises(ValueError, match=cause):
            verify_proof(D64, **sound | change)


def test_the_verifier_refuses_a_form_outside_the_group():
    with pytest.raises(ValueError, match="the proof is not in the class group"):
        verify_proof(-63, chia.IDENTITY, chia.IDENTITY, encode_form(Form(3, 3, 6)), 1)
