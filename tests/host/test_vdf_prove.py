"""``VdfCore.prove``: squarings through the RTL, and proofs that chiavdf accepts."""

import math
import weakref
from dataclasses import replace

import pytest

from tests.support import chia
from tests.support.forms import reduced_forms
from xgcd.host import CoreError, InputError, Squaring, VdfCore
from xgcd.model import Design
from xgcd.model.vdf import Form, encode_form

SEED = bytes(range(32))
D64 = chia.discriminant(SEED, 64)
STARTS = {
    "identity": chia.IDENTITY,
    "generator": chia.GENERATOR,
    "other": chia.prove(SEED, 64, 50)[0],
}


@pytest.fixture(scope="module")
def core():
    with VdfCore(Design(engine="vdf", width=64)) as core:
        yield core


@pytest.fixture
def runs(core, monkeypatch):
    """Each request that the RTL gets, with its answer."""
    log, run = [], core._session.run

    def logged(request, progress):
        log.append((request, run(request, progress)))
        return log[-1][1]

    monkeypatch.setattr(core._session, "run", logged)
    return log


def accepted(D, form, iterations, answer):
    start = encode_form(Form.from_ab(D, *form))
    return chia.verify(D, start, answer.chia_form, answer.proof, iterations)


# Up to 263 squarings, 2^T is below the challenge, and the proof is the identity.
@pytest.mark.parametrize("iterations", [0, 1, 2, 264, 333])
@pytest.mark.parametrize("start", STARTS.values(), ids=STARTS)
def test_the_result_and_the_proof_are_chias(core, start, iterations):
    answer = core.prove(D64, iterations, form=start)
    assert chia.verify(D64, start, answer.chia_form, answer.proof, iterations)
    assert (answer.chia_form, answer.proof) == chia.prove(SEED, 64, iterations, start)


@pytest.mark.slow
@pytest.mark.parametrize(("bits", "iterations"), [(16, 300), (264, 300), (1000, 300), (1024, 1000)])
def test_other_lengths(bits, iterations):
    start = chia.prove(SEED, bits, 50)[0]
    with VdfCore(Design(engine="vdf", width=1024)) as core:
        answer = core.prove(chia.discriminant(SEED, bits), iterations, form=start)
    assert (answer.chia_form, answer.proof) == chia.prove(SEED, bits, iterations, start)


@pytest.mark.parametrize("iterations", [0, 280])
@pytest.mark.parametrize(
    ("D", "form"),
    [
        (D64, (2, 7)),
        (D64, ((1 - D64) // 8, 1)),  # too long for the ports
        (-7, (2, 1)),
        (-23, (46, 23)),  # a factor that the reduced form lacks
        (-59, (3, 1)),  # 5 modulo 8
        (-87, (4, 3)),  # composite, with no square that has gcd(a, b) > 1
    ],
)
def test_a_form_is_hashed_as_the_verifier_sees_it(core, D, form, iterations):
    assert accepted(D, form, iterations, core.prove(D, iterations, form=form))


@pytest.mark.slow
def test_a_composite_discriminant_gives_a_proof_or_says_why_not(core):
    proved = 0
    for D in range(-3, -400, -12):
        for form in reduced_forms(D):
            try:
                answer = core.prove(D, 270, form=(form.a, form.b))
            except InputError as error:
                assert "gcd(a, b)" in str(error) or "cannot hold" in str(error)
            else:
                assert accepted(D, (form.a, form.b), 270, answer)
                proved += 1
    assert proved > 20


def test_a_form_that_cannot_be_squared_is_counted_from_the_start_of_the_job(core, runs):
    with pytest.raises(InputError, match="after 4 squarings the") as plain:
        core.square(-815, 8)
    with pytest.raises(InputError) as proving:
        core.prove(-815, 8)
    assert (str(proving.value), len(runs)) == (str(plain.value), 1 + 2)


def test_a_form_without_bytes_is_refused_before_any_squaring(core, runs):
    with pytest.raises(InputError, match=r"no proof: .* cannot hold"):
        core.prove(-351, 5, form=(10, -23))
    with pytest.raises(InputError, match="100 bytes, not 1"):
        core.prove(D64, 5, form=bytearray(b"\x08"))
    with pytest.raises(TypeError, match="fromhex"):
        core.prove(D64, 5, form=chia.GENERATOR.hex())
    assert not runs


def test_above_1024_bits_there_is_no_chia_form():
    assert Squaring(2, 1, 2**1021, cycles=0).chia_form == chia.GENERATOR
    assert Squaring(2, 1, 2**1022, cycles=0).chia_form is None


def test_the_core_does_each_squaring_once_and_the_host_keeps_few_forms(core, runs, monkeypatch):
    alive, counts, squared, proved = weakref.WeakValueDictionary(), [], [], []

    def register(form):
        alive[id(form)] = form
        counts.append(len(alive))

    monkeypatch.setattr(Form, "__post_init__", register)
    answer = core.prove(D64, 1000, progress=squared.append, proof_progress=proved.append)
    assert sum(run.result.iterations for _, run in runs) == 1000
    assert answer.cycles == sum(run.cycles for _, run in runs)
    assert len(runs) < max(counts) < 2 * math.sqrt(1000)
    for seen in (squared, proved):
        assert (seen, seen[-1]) == (sorted(seen), 1000)
        assert len(set(seen)) > 5


@pytest.mark.parametrize("iterations", [1, 300])
def test_a_wrong_form_of_the_right_discriminant_gets_no_proof(core, monkeypatch, iterations):
    run, faults = core._session.run, [-1]

    def inverted_once(request, progress):
        sound = run(request, progress)
        sign = faults.pop() if faults else 1
        return replace(sound, result=replace(sound.result, b=sign * sound.result.b))

    monkeypatch.setattr(core._session, "run", inverted_once)
    with pytest.raises(CoreError, match="the proof does not hold"):
        core.prove(D64, iterations)
