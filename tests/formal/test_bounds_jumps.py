"""The `jump` engine's table and coefficients: real runs agree, and false claims are refused."""

from dataclasses import replace
from fractions import Fraction
from itertools import islice, product
from random import Random

import pytest

from xgcd.formal.bounds import NotProvedError, claims, excursions, jumps
from xgcd.formal.bounds.table import prove_table
from xgcd.model import Design, DesignError, divsteps, jump


@pytest.fixture(autouse=True)
def _forget():
    """A test may alter the model, so nothing found with it may be kept."""
    yield
    for value in (*vars(jumps).values(), *vars(excursions).values()):
        if hasattr(value, "cache_clear"):
            value.cache_clear()


def test_the_claims_hold_for_a_few_steps():
    claims.jump_table(range(1, 6))
    claims.jump_coefficients(range(1, 4))


@pytest.mark.parametrize("steps", [1, 2, 3])
def test_real_runs_stay_within_the_ranges(steps):
    ranges = [*jumps.ranges(steps, 1), *jumps.ranges(steps, -1)]
    for A, B in product(range(24), repeat=2):
        for scale in {1, B} if A % 2 or B % 2 else ():
            units = [max(B, 1)] * 2 + [max(A, scale, 1)] * 2
            for state in islice(jump.trace(A, B, steps, scale), 16 // steps):
                numbers = (state.d, state.e, state.m, state.n)
                for number, unit, (low, high) in zip(numbers, units, ranges, strict=True):
                    assert low < Fraction(number, unit) < high


@pytest.mark.parametrize("steps", [1, 2])
@pytest.mark.parametrize("claim", [(-1, Fraction(3, 2)), (Fraction(-1, 2), 2)])
def test_a_narrower_range_is_refused(steps, claim):
    with pytest.raises(NotProvedError, match="may fill"):
        jumps.prove_ranges(steps, 1, (claim, (-2, 2)))


@pytest.mark.parametrize("steps", [1, 2, 3, pytest.param(4, marks=pytest.mark.slow)])
def test_real_runs_stay_within_the_downward_ranges(steps):
    ranges, least = jumps.ranges(steps, 1, downward=True), Fraction(0)
    for A, B in product(range(64), range(3, 32, 2)):
        for state in islice(jump.trace(A, B, steps, downward=True), 20 // steps):
            least = min(least, Fraction(state.d, B))
            for number, (low, high) in zip((state.d, state.e), ranges, strict=True):
                assert low < Fraction(number, B) < high
    assert least < -1, "they leave the other multiples' range"


@pytest.mark.parametrize("downward", [False, True])
@pytest.mark.parametrize("steps", [1, 2])
def test_long_excursions_stay_within_the_ranges(steps, downward):
    """Wide operands with runs of zeros in g take η far beyond the states of the graph."""
    random, ranges, furthest = Random(steps), jumps.ranges(steps, 1, downward=downward), 0
    for _ in range(100):
        B = random.getrandbits(64) | 1 << 63 | 1
        A = (random.getrandbits(6) * B + (random.getrandbits(8) << random.randint(8, 50))) >> 2
        for state in islice(jump.trace(A, B, steps, downward=downward), 120 // steps):
            furthest = min(furthest, state.eta)
            for number, (low, high) in zip((state.d, state.e), ranges, strict=True):
                assert low * B < number < high * B
    assert furthest < -30


@pytest.mark.parametrize("claim", [(-1, 2), (Fraction(-3, 2), 1), (-2, Fraction(1, 2))])
def test_a_false_downward_range_is_refused(claim):
    with pytest.raises(NotProvedError, match="may fill"):
        jumps.prove_ranges(2, 1, (claim, (-2, 2)), downward=True)


def test_a_core_goes_downward_only_from_the_start_that_is_proved():
    """That needs s ≤ B/2."""
    assert jump.goes_downward(Design(engine="jump", modulus=3))
    assert not jump.goes_downward(Design(engine="jump", modulus=3, with_scale=True))
    with pytest.raises(DesignError, match="at least 3"):
        Design(engine="jump", modulus=1)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda j: replace(j, offset=j.offset + 3) if j.negates else j, "does not bring η back"),
        (lambda j: j if j.negates else replace(j, offset=1), "has no goal"),
    ],
)
def test_a_table_with_other_excursions_is_refused(monkeypatch, change, complaint):
    table = {case: change(found) for case, found in divsteps.jumps(2).items()}
    monkeypatch.setattr(divsteps, "jumps", lambda steps: table)
    with pytest.raises(NotProvedError, match=complaint):
        jumps.ranges(2, 1)


def test_multiples_that_are_never_negative_are_refused(monkeypatch):
    monkeypatch.setattr(jump, "least_multiple", lambda steps, row, downward: 0)
    with pytest.raises(NotProvedError, match="may fill"):
        claims.jump_coefficients(range(1, 5))


def test_a_multiple_that_leaves_a_remainder_is_refused(monkeypatch):
    multiple = jump.multiple
    monkeypatch.setattr(jump, "multiple", lambda *arguments: -multiple(*arguments))
    with pytest.raises(NotProvedError, match="remainder"):
        jumps.ranges(2, 1)


@pytest.mark.parametrize(
    ("change", "complaint"), [({"u": 5}, "larger magnitude"), ({"q": 0, "r": 0}, "GCD")]
)
def test_another_matrix_is_refused(monkeypatch, change, complaint):
    table = {case: replace(found, **change) for case, found in divsteps.jumps(2).items()}
    monkeypatch.setattr(divsteps, "jumps", lambda steps: table)
    with pytest.raises(NotProvedError, match=complaint):
        jumps.check_matrices(2)


def test_a_table_that_clamps_too_early_is_refused(monkeypatch):
    look_up = divsteps.look_up
    monkeypatch.setattr(
        divsteps, "look_up", lambda steps, eta, f, g: look_up(steps, max(eta, 1 - steps), f, g)
    )
    with pytest.raises(NotProvedError, match="table"):
        claims.jump_table([3])


@pytest.mark.parametrize("change", [{"offset": 0}, {"negates": False}, {"q": 1}])
def test_a_jump_that_is_not_the_bounded_moves_is_refused(monkeypatch, change):
    assert prove_table(3) == 48
    table = divsteps.jumps(3)
    monkeypatch.setitem(table, (0, 1), replace(table[0, 1], **change))
    with pytest.raises(NotProvedError, match="wrong for η = 0 and g/f = 1"):
        prove_table(3)
