"""The plus-minus golden model, against GMP."""

import random
from collections.abc import Callable, Iterator
from itertools import islice, product
from typing import Any

import gmpy2
import pytest

from xgcd.model import Design, Request, Status, bounds, pm, pm_sizes

Vectors = Callable[[str], list[dict[str, Any]]]

every_pair = pytest.mark.parametrize(("even", "odd"), list(product((2, 4, 8), repeat=2)))


def operands(width: int, count: int) -> Iterator[tuple[int, int]]:
    """Pairs that are not both even: edge values, random lengths, and common factors."""
    rng = random.Random(width)
    top = 1 << width
    pairs = list(product((0, 1, 2, 3, top // 2, top // 2 + 1, top - 2, top - 1), repeat=2))
    for _ in range(count):
        factor = rng.getrandbits(width // 2) | 1
        pairs += [
            (rng.getrandbits(width), rng.getrandbits(width)),
            (rng.getrandbits(rng.randint(1, width)), rng.getrandbits(rng.randint(1, width))),
            (factor * rng.getrandbits(width // 2), factor * rng.getrandbits(width // 2)),
        ]
    return ((a, b) for a, b in pairs if (a | b) & 1)


def assert_answers_as_gmp(design: Design, a: int, b: int) -> None:
    result = pm.run(design, Request(a, b))
    assert result.gcd == gmpy2.gcd(a, b)
    assert result.status is (Status.OK if result.gcd == 1 else Status.NO_INVERSE)
    assert result.y is not None
    assert a * result.x + b * result.y == result.gcd
    assert 0 <= result.x < b if b else result.x == 1


@every_pair
def test_every_small_pair(even: int, odd: int) -> None:
    design = Design(width=8, even=even, odd=odd)
    for a, b in product(range(32), repeat=2):
        if (a | b) & 1:
            assert_answers_as_gmp(design, a, b)


@every_pair
@pytest.mark.parametrize(("width", "count"), [(8, 50), (61, 15), (255, 3)])
def test_answers_match_gmp(even: int, odd: int, width: int, count: int) -> None:
    for a, b in operands(width, count):
        assert_answers_as_gmp(Design(width=width, even=even, odd=odd), a, b)


@every_pair
def test_inverse_only_matches_gmp(even: int, odd: int) -> None:
    design = Design(width=32, even=even, odd=odd, inverse_only=True)
    for x, m in operands(32, 20):
        result = pm.run(design, Request(x, m))
        assert (result.gcd, result.y) == (None, None)
        if m % 2 == 0:
            assert (result.status, result.x) == (Status.BAD_OPERANDS, 0)
        elif gmpy2.gcd(x, m) > 1:
            assert (result.status, result.x) == (Status.NO_INVERSE, 0)
        else:
            assert (result.status, result.x) == (Status.OK, gmpy2.invert(x, m))


@every_pair
def test_trace_invariants(even: int, odd: int) -> None:
    design = Design(width=32, even=even, odd=odd)
    taken = set()
    for a, b in operands(32, 20):
        count = pm.iterations(a, b, even, odd)
        # Constant time runs on past the end, which must leave the answer alone.
        states = list(islice(pm.trace(a, b, even, odd), count + 5))
        for index, state in enumerate(states):
            assert state.a == state.u * a + state.m * b
            assert state.b == state.y * a + state.n * b
            assert gmpy2.gcd(state.a, state.b) == gmpy2.gcd(a, b)
            assert state.converged == (index >= count)
            assert abs(state.a) + abs(state.b) < 1 << pm_sizes.value_bits(design)
            for coefficient in (state.u, state.m, state.y, state.n):
                assert abs(coefficient) < 1 << pm_sizes.coefficient_bits(design)
            taken.add(pm.choose(state.a, state.b, state.delta, even, odd))
        assert pm.finish(states[-1], a, b) == pm.finish(states[count], a, b)
    assert taken == set(pm.branches(even, odd))


def test_trace_refuses_two_even_operands() -> None:
    with pytest.raises(ValueError, match="needs an odd operand"):
        next(pm.trace(4, 6, 4, 4))


@pytest.mark.parametrize(
    "job",
    [
        Request(0, 0),
        Request(4, 6),
        Request(16, 3, operand_bits=4),
        Request(3, 17, operand_bits=4),
        Request(3, 5, operand_bits=9),
    ],
)
def test_bad_operands_are_flagged(job: Request) -> None:
    result = pm.run(Design(width=8), job)
    assert (result.status, result.gcd, result.x, result.y) == (Status.BAD_OPERANDS, 0, 0, 0)


def test_running_out_of_iterations_is_flagged(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(Design, "budget", bounds.Budget(cost=1024, slack=0))
    result = pm.run(Design(width=8), Request(2, 251))
    assert (result.status, result.x, result.iterations) == (Status.NOT_CONVERGED, 0, 2)


def test_constant_time_count_depends_only_on_the_operand_width() -> None:
    fixed, choosing = Design(width=32, constant_time=True), Design(width=32)
    for bits in (16, 32):
        expected = fixed.budget.iterations(bits)
        for a, b in [(0, 0), (4, 6), *operands(16, 3)]:
            assert pm.run(fixed, Request(a, b, False, bits)).iterations == expected
            assert pm.run(choosing, Request(a, b, True, bits)).iterations == expected
            assert pm.run(choosing, Request(a, b, False, bits)).iterations < expected


def test_inverting_two_outlasts_the_published_bound() -> None:
    # The paper stops its (2, 4) loop after 387 iterations at this width.
    design = Design(width=255, even=2, odd=4)
    result = pm.run(design, Request(2, 2**255 - 19))
    assert (result.status, result.x, result.iterations) == (Status.OK, 2**254 - 9, 505)


def test_slow_inputs_take_their_recorded_iterations(vectors: Vectors) -> None:
    rows = vectors("slow-inputs.jsonl")
    assert rows
    for row in rows:
        design = Design(width=255, even=row["even"], odd=row["odd"])
        a, b = int(row["a"], 0), int(row["b"], 0)
        assert pm.run(design, Request(a, b)).iterations == row["iterations"]
        assert_answers_as_gmp(design, a, b)
