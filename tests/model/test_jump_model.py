"""The jump engine's model, against single divsteps and GMP."""

from dataclasses import replace
from itertools import islice, product
from random import Random

import gmpy2
import pytest

from xgcd.model import Design, Request, Status, jump, reference
from xgcd.model.divsteps import jumps
from xgcd.model.engines.jump import MAX_STEPS
from xgcd.rtl.jump.terms import encode, jump_layout, slots

ALL_STEPS = range(1, MAX_STEPS + 1)


def odd_pairs(bits, count):
    random = Random(bits)
    for _ in range(count):
        a, b = random.getrandbits(bits) << random.choice((0, 0, 20)), random.getrandbits(bits) | 1
        yield random.choice(((a % 2**bits, b), (b, a % 2**bits)))


@pytest.mark.parametrize("steps", ALL_STEPS)
def test_an_iteration_is_that_many_divsteps_and_keeps_both_equations(steps):
    for a, b in odd_pairs(64, 20):
        scale = b // 3
        first = jump.start(a, b)
        single = (1, first.f, first.g)
        for state in islice(jump.trace(a, b, steps, scale), 160 // steps):
            assert (2 * state.eta + 1, state.f, state.g) == single
            assert scale * state.f == state.d * a + state.m * b
            assert scale * state.g == state.e * a + state.n * b
            for _ in range(steps):
                single = reference.divstep(*single, 0, 0)[:3]


@pytest.mark.parametrize("steps", ALL_STEPS)
def test_results_match_gmp(steps):
    design = Design(engine="jump", width=96, steps=steps)
    small = [(a, b) for a, b in product(range(24), repeat=2) if (a | b) % 2]
    for a, b in [*small, *odd_pairs(96, 30)]:
        result = jump.run(design, Request(a, b))
        gcd, x, _ = gmpy2.gcdext(a, b)
        assert result.status is (Status.OK if gcd == 1 else Status.NO_INVERSE)
        assert result.gcd == gcd == a * result.x + b * result.y
        assert 0 <= result.x < b if b else result.x == 1
        assert b == 0 or (result.x - x) % (b // gcd) == 0


def test_a_short_count_is_flagged_and_gives_a_short_basis():
    # This is the partial GCD of class-group squaring: the scale cancels the division by 2^100.
    design = Design(
        engine="jump",
        width=128,
        steps=4,
        with_scale=True,
        with_step_count=True,
        with_raw_state=True,
    )
    a, b = 3**80, 2**127 - 1
    request = Request(a * 2**100 % b, b, scale=2**100, iterations=25)
    result = jump.run(design, request)
    assert (result.status, result.x, result.iterations) == (Status.NOT_CONVERGED, 0, 25)
    for value, coefficient in ((result.raw_f, result.raw_d), (result.raw_g, result.raw_e)):
        assert (value - coefficient * a) % b == 0
        assert abs(value) < 2**90
        assert min(coefficient % b, -coefficient % b) < 2**70
    assert jump.run(design, replace(request, iterations=0)).raw_f == 0


@pytest.mark.parametrize(
    ("steps", "count"), [(1, 3), (2, 9), (3, 25), (4, 66), (6, 407), (8, 2265)]
)
def test_the_number_of_matrices(steps, count):
    assert len({found.rows for found in jumps(steps).values()}) == count


@pytest.mark.parametrize("steps", ALL_STEPS)
def test_the_select_lines_make_every_matrix_with_one_term_from_each_slot(steps):
    for found in set(jumps(steps).values()):
        code = jump_layout(steps).from_bits(encode(steps, found))
        for row, expected in enumerate(found.rows):
            lines, total = code[f"row{row}"].terms, [0, 0]
            for slot in slots(steps, row):
                chosen = [term for index, term in enumerate(slot) if lines >> index & 1]
                assert len(chosen) <= 1
                for factor, source in chosen:
                    total[source] += factor
                lines >>= len(slot)
            assert tuple(total) == expected
