"""The Python API on the simulated RTL, against GMP."""

import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product
from typing import Any

import gmpy2
import pytest

from xgcd.host import Core, CoreError, InputError, ToolError
from xgcd.host.sim.session import TimedResult
from xgcd.model import PRESETS, Design, Request, Status, jump

# The command line picks the same two for small operands, so each is compiled only once.
FULL = Design(engine="jump", width=64)
INVERTER = replace(PRESETS["inverse255-fast"], width=64)

TOP = 2**64
EDGES = (0, 1, 2, 3, 6, TOP // 2, TOP // 2 + 1, TOP - 2, TOP - 1)


@pytest.fixture(scope="module")
def full() -> Iterator[Core]:
    with Core(FULL) as core:
        yield core


@pytest.fixture(scope="module")
def inverter() -> Iterator[Core]:
    with Core(INVERTER) as core:
        yield core


@pytest.fixture(params=["full", "inverter"])
def either(request: pytest.FixtureRequest) -> Core:
    core: Core = request.getfixturevalue(request.param)
    return core


def signed_pairs() -> Iterator[tuple[int, int]]:
    yield from product(range(-12, 13), repeat=2)
    yield from product([sign * edge for sign in (1, -1) for edge in EDGES], repeat=2)
    rng = random.Random(1)
    for _ in range(300):
        shared = rng.randint(0, 40)
        factor = rng.getrandbits(shared) + 1
        yield (
            rng.choice((1, -1)) * factor * rng.getrandbits(64 - shared),
            rng.choice((1, -1)) * factor * rng.getrandbits(64 - shared),
        )
        yield rng.getrandbits(64), rng.getrandbits(64)


def gmp_inverse(x: int, m: int) -> int | None:
    return int(gmpy2.invert(x, m)) if gmpy2.gcd(x, m) == 1 else None


def test_gcd_matches_gmp(full: Core) -> None:
    for a, b in signed_pairs():
        answer = full.gcd(a, b)
        assert (answer.gcd, answer.x, answer.y) == gmpy2.gcdext(a, b), (a, b)


def test_invert_matches_gmp(either: Core) -> None:
    for x, m in signed_pairs():
        if m > 0:
            assert either.invert(x, m).inverse == gmp_inverse(x, m), (x, m)


def test_an_oversized_x_is_reduced(either: Core) -> None:
    for x, m in product((TOP, TOP + 1, 2**8192 - 1, -(3**5000)), (1, 10, 101, TOP - 2)):
        assert either.invert(x, m).inverse == gmp_inverse(x, m)
    assert either.invert(256, 101, operand_bits=8).inverse == gmp_inverse(256, 101)


def test_constant_time_is_the_same_for_every_job(either: Core) -> None:
    cycles = {}
    for bits in (8, 64):
        values = (0, 1, 2, 3, 6, 9, 2**bits - 2, 2**bits - 1)
        options: dict[str, Any] = {"constant_time": True, "operand_bits": bits}
        answers: list[Any] = [
            either.invert(x, m, **options) for x in (*values, -5, 2**100) for m in values[1:]
        ]
        if not either.design.inverse_only:
            answers += [either.gcd(a, -b, **options) for a, b in product(values, repeat=2)]
        assert {answer.iterations for answer in answers} == {either.design.budget.iterations(bits)}
        (cycles[bits],) = {answer.cycles for answer in answers}
    assert cycles[8] < cycles[64]
    assert either.invert(3, 7, constant_time=True).cycles == cycles[64]


def test_variable_time_stops_early(full: Core) -> None:
    short, long = full.gcd(3, 7), full.gcd(TOP - 59, 3**40)
    assert short.iterations == jump.run(FULL, Request(3, 7)).iterations
    assert short.cycles < long.cycles < full.gcd(3, 7, constant_time=True).cycles


def test_both_simulators_give_the_same_answers_and_counts(full: Core) -> None:
    with Core(FULL, simulator="amaranth") as slow:
        assert slow.simulator == "amaranth"
        assert slow.gcd(-240, 46) == full.gcd(-240, 46)
        assert slow.invert(3, 8) == full.invert(3, 8)


def test_other_integer_types_are_taken_but_floats_are_not(full: Core) -> None:
    other: Any = gmpy2.mpz(240)
    assert type(full.gcd(other, 46).y) is int
    other = 240.0
    with pytest.raises(TypeError):
        full.gcd(other, 46)


@pytest.mark.parametrize(
    ("job", "message"),
    [
        (lambda core: core.gcd(TOP, 1), "a = 0x10000000000000000 has 65 bits, but only 64 fit"),
        (lambda core: core.gcd(2, -TOP), "b = -0x10000000000000000 has 65 bits"),
        (lambda core: core.gcd(256, 1, operand_bits=8), "a = 256 has 9 bits, but only 8 fit"),
        (lambda core: core.gcd(1, 1, operand_bits=65), "from 1 to 64 bits, not 65"),
        (lambda core: core.gcd(1, 1, operand_bits=0), "from 1 to 64 bits, not 0"),
        (lambda core: core.invert(1, TOP), "m = 0x10000000000000000 has 65 bits"),
        (lambda core: core.invert(1, 0), "at least 1, not 0"),
        (lambda core: core.invert(1, -7), "at least 1, not -7"),
        (lambda core: core.invert(2**8192, 7), "has 8193 bits, but only 8192 fit"),
    ],
)
def test_a_refusal_leaves_the_core_usable(
    full: Core, job: Callable[[Core], object], message: str
) -> None:
    with pytest.raises(InputError, match=message):
        job(full)
    assert full.invert(3, 7).inverse == 5


def test_an_inverse_only_core_refuses_gcd(inverter: Core) -> None:
    with pytest.raises(InputError, match="inverse-only"):
        inverter.gcd(3, 7)


@pytest.mark.parametrize(
    "design",
    [
        Design(engine="jump", width=8, steps=2, with_scale=True),
        Design(engine="jump", width=8, steps=2, with_scale=True, inverse_only=True),
        Design(engine="jump", width=8, steps=1),
        Design(engine="sict", width=8, inverse_only=True),
    ],
    ids=str,
)
def test_scaled_inverses(design: Design) -> None:
    with Core(design) as core:
        for x, m in product(range(-3, 20), range(1, 20)):
            inverse = pow(x, -1, m) if gmpy2.gcd(x, m) == 1 else None
            asked: list[tuple[dict[str, Any], int]] = [({}, 1)]
            if m % 2:
                asked += [({"montgomery": True, "operand_bits": n}, 2**n) for n in (5, 8)]
            if design.with_scale:
                asked += [({"scale": scale}, scale) for scale in (0, -7, 10**30)]
            for options, scale in asked:
                expected = None if inverse is None else scale * inverse % m
                assert core.invert(x, m, **options).inverse == expected


def test_a_scale_is_refused_by_a_core_without_one(full: Core) -> None:
    with pytest.raises(InputError, match="a scale needs"):
        full.invert(3, 7, scale=2)
    with pytest.raises(ValueError, match="sets iterations, and the core has no such port"):
        full._session.run(Request(3, 7, iterations=2))


def test_constant_time_needs_a_bound() -> None:
    with Core(Design(width=8, odd=2), simulator="amaranth") as core:
        assert core.invert(3, 7).inverse == 5
        with pytest.raises(InputError, match="no iteration bound"):
            core.invert(3, 7, constant_time=True)


def test_a_closed_core_says_so() -> None:
    with Core(FULL) as core:
        pass
    core.close()
    with pytest.raises(ToolError, match="closed"):
        core.gcd(3, 7)


@pytest.mark.parametrize(
    ("method", "fault", "message"),
    [
        ("gcd", {"status": Status.NOT_CONVERGED}, "reported NOT_CONVERGED"),
        ("invert", {"status": Status.NOT_CONVERGED}, "reported NOT_CONVERGED"),
        ("invert", {"status": Status.BAD_OPERANDS}, "reported BAD_OPERANDS"),
        ("gcd", {"y": 0}, "does not check out"),
        ("gcd", {"gcd": 0, "x": 0, "y": 0}, "does not check out"),
        ("gcd", {"gcd": 3, "x": 1, "y": 0}, "does not check out"),
        ("gcd", {"gcd": 7, "x": 0, "y": 1}, "does not check out"),
        ("invert", {"status": Status.NO_INVERSE}, "does not check out"),
        ("invert", {"x": 4}, "does not check out"),
        ("invert", {"x": 5 + 7}, "does not check out"),
    ],
)
def test_a_flagged_or_wrong_result_is_never_an_answer(
    full: Core, monkeypatch: pytest.MonkeyPatch, method: str, fault: dict[str, Any], message: str
) -> None:
    honest = full._session.run

    def faulty(request: Request) -> TimedResult:
        run = honest(request)
        return TimedResult(replace(run.result, **fault), run.cycles)

    monkeypatch.setattr(full._session, "run", faulty)
    with pytest.raises(CoreError, match=message) as caught:
        getattr(full, method)(3, 7)
    assert "operands of 2 and 3 bits" in str(caught.value) and "0x" not in str(caught.value)
