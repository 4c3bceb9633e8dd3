"""The checker of the bounds must reject whatever is false."""

import random
from dataclasses import replace
from fractions import Fraction
from itertools import islice, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from xgcd.formal.bounds import NotProvedError, RefutedError, claims, loops, sizes
from xgcd.formal.bounds.certificate import verify
from xgcd.formal.bounds.counts import prove
from xgcd.formal.bounds.exhaustive import longest_run
from xgcd.formal.bounds.polygon import Polygon
from xgcd.formal.bounds.replay import replay
from xgcd.formal.bounds.search import plus_minus_hulls, search
from xgcd.formal.bounds.slow import slow_operands
from xgcd.model import Design, bounds, pm, pm_sizes

bounded_pair = pytest.mark.parametrize(("even", "odd"), bounds.BOUNDS)
coordinates = st.integers(-9, 9)
points = st.tuples(coordinates, coordinates)


@given(st.lists(points, max_size=6), points, st.integers(1, 3), st.integers(1, 3))
def test_a_polygon_holds_exactly_the_points_of_its_triangles(extra, point, unit, other_unit):
    corners = [(0, 0), (1, 0), (0, 1), *extra]
    x, y = Fraction(point[0] * unit, other_unit), Fraction(point[1] * unit, other_unit)

    def holds(*triangle):
        sides = zip(triangle, (*triangle[1:], triangle[0]), strict=True)
        areas = [(x0 - x) * (y1 - y) - (x1 - x) * (y0 - y) for (x0, y0), (x1, y1) in sides]
        return min(areas) >= 0 and sum(areas) > 0

    expected = any(holds(*triangle) for triangle in product(corners, repeat=3))
    assert Polygon(corners, unit).contains(*point, other_unit) == expected


@bounded_pair
def test_real_runs_stay_in_the_hulls(even, odd):
    certificate, rng, top = plus_minus_hulls(even, odd), random.Random(0), 2**48
    # The first three take δ far into each of the tails.
    jobs = [(2, top - 19), (top - 1, top - 2), (top // 2 + 1, top // 2), (0, top - 1), (top - 1, 0)]
    jobs += [(rng.randrange(top), rng.randrange(1, top, 2)) for _ in range(10)]
    deltas = set()
    for A, B in jobs:
        length = pm.iterations(A, B, even, odd) + 1
        for k, state in enumerate(islice(pm.trace(A, B, even, odd), length)):
            scale = top * certificate.ratio**k
            hull = certificate.hull(state.delta, (state.a % 2, state.b % 2))
            up, down = scale.denominator, scale.numerator
            assert hull.contains(state.a * up, state.b * up, down)
            deltas.add(state.delta)
    assert min(deltas) < -certificate.horizon and max(deltas) > certificate.horizon


@bounded_pair
@pytest.mark.parametrize("bits", [1, 3, 5])
def test_the_true_worst_case_is_proved_and_one_less_is_refuted(even, odd, bits):
    certificate, longest = plus_minus_hulls(even, odd), longest_run(even, odd, bits)
    prove(certificate, lambda _: longest, [bits])
    with pytest.raises(RefutedError) as refutation:
        prove(certificate, lambda _: longest - 1, [bits])
    A, B = loops.operands(*refutation.value.first, bits)
    assert max(A, B) < 2**bits
    assert pm.iterations(A, B, even, odd) == longest


@bounded_pair
def test_a_count_that_is_false_at_one_width_is_rejected(even, odd):
    longest = pm.iterations(*slow_operands(even, odd, 24), even, odd)

    def iterations(bits):
        return longest - 1 if bits == 24 else bounds.BOUNDS[even, odd].iterations(bits)

    with pytest.raises(NotProvedError, match="at 24 bits"):
        prove(plus_minus_hulls(even, odd), iterations, range(1, 30), max_points=5000)


@pytest.mark.parametrize("pair", [(2, 4), (4, 4)])
def test_the_papers_count_is_rejected(pair):
    with pytest.raises(NotProvedError, match="387"):
        prove(plus_minus_hulls(*pair), lambda _: 387, [255])


@pytest.mark.slow
def test_no_hulls_shrink_faster_than_the_loop():
    with pytest.raises(NotProvedError, match="found no hulls"):
        search(loops.plus_minus(4, 4), Fraction("1.51"))


def scaled(certificate, factor, states):
    hulls = dict(certificate.hulls)
    for state in states:
        corners = [(x * factor.numerator, y * factor.numerator) for x, y in hulls[state].corners]
        hulls[state] = Polygon(corners, hulls[state].unit * factor.denominator)
    return replace(certificate, hulls=hulls)


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda c: replace(c, ratio=c.ratio * Fraction(999, 1000)), "leaves the hulls"),
        (lambda c: replace(c, ratio=Fraction(1)), "do not shrink"),
        (lambda c: replace(c, narrow=Fraction(1)), "do not narrow"),
        (lambda c: replace(c, widen=Fraction(1)), "leaves the hulls"),
        (lambda c: replace(c, edge=c.edge + 1), "no hull"),
        (lambda c: scaled(c, Fraction(999, 1000), [(3, (1, 1))]), "leaves the hulls"),
        (lambda c: scaled(c, Fraction(1, 2), c.hulls), "first values"),
    ],
)
def test_a_damaged_certificate_is_rejected(damage, complaint):
    with pytest.raises(NotProvedError, match=complaint):
        verify(damage(plus_minus_hulls(4, 4)))


def test_a_move_that_only_escapes_beyond_the_horizon_is_rejected():
    # It adds so little of the wide value to the narrow one that every box up to there holds it.
    certificate = plus_minus_hulls(4, 4)
    leak = replace(certificate.loop.moves[0], matrix=((1, 0), (1, 0)), shift=200)
    assert not leak.negative
    loop = replace(certificate.loop, moves=(*certificate.loop.moves, leak))
    with pytest.raises(NotProvedError, match="outgrows the tail"):
        verify(replace(certificate, loop=loop))


@pytest.fixture
def alter(monkeypatch):
    """Replaces a function of the model by ``change(original, *arguments)``."""

    def forget():
        for module in (loops, sizes):
            for function in vars(module).values():
                if hasattr(function, "cache_clear"):
                    function.cache_clear()

    def patch(name, change):
        original = getattr(pm, name)
        monkeypatch.setattr(pm, name, lambda *arguments: change(original, *arguments))
        forget()

    yield patch
    forget()


RULES = {
    "the wrong row": lambda choose, a, b, delta, *pair: choose(a, b, ~delta, *pair),
    "δ = 0 goes to b": lambda choose, a, b, delta, *pair: choose(a, b, delta - 1, *pair),
    "one bit at a time": lambda choose, a, b, delta, even, odd: choose(a, b, delta, 2, odd),
    "a missed shift": lambda choose, a, b, delta, even, odd: choose(
        a, b, delta, 2 if b % 4 == 3 else even, odd
    ),
    "an inexact shift": lambda choose, a, b, *rest: choose(a, b + 2 * (a * b % 2), *rest),
}


@pytest.mark.parametrize("rule", RULES)
def test_the_proof_does_not_survive_an_altered_rule(alter, rule):
    certificate = plus_minus_hulls(4, 4)
    alter("choose", RULES[rule])
    with pytest.raises(NotProvedError):
        verify(replace(certificate, loop=loops.plus_minus(4, 4)))


def test_the_proof_does_not_survive_a_wider_start(alter):
    certificate = plus_minus_hulls(4, 4)
    alter("start", lambda start, A, B: replace(start(A, B), a=start(A, B).a + 2 * B, m=3 - A % 2))
    with pytest.raises(NotProvedError, match="first values"):
        verify(replace(certificate, loop=loops.plus_minus(4, 4)))


def test_branches_must_list_what_choose_returns(alter):
    alter("branches", lambda branches, *pair: branches(*pair)[1:])
    with pytest.raises(NotProvedError, match="disagree"):
        loops.plus_minus(4, 4)


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("choose", lambda choose, a, b, delta, *pair: choose(a, b, -(-900 < delta < 0), *pair)),
        ("choose", lambda choose, a, b, delta, *pair: choose(a, b, -(delta < 0 or b > 99), *pair)),
        ("multiple", lambda multiple, u, *rest: multiple(u, *rest) + 8 * (u < 0)),
        ("start", lambda start, A, B: replace(start(A, B), delta=int(A > 99))),
        ("step", lambda step, state, *rest: replace(step(state, *rest), delta=state.delta)),
    ],
)
def test_a_rule_that_low_bits_do_not_show_is_noticed(alter, name, change):
    alter(name, change)
    with pytest.raises(NotProvedError, match="otherwise"):
        replay(4, 4)


@pytest.mark.parametrize(
    ("proof", "claim"),
    [
        (sizes.prove_values, pm_sizes.value_bits),
        (sizes.prove_coefficients, pm_sizes.coefficient_bits),
        (sizes.prove_delta, pm_sizes.delta_bits),
    ],
)
@pytest.mark.parametrize(("even", "odd"), [(2, 2), (8, 2), (4, 4), (8, 8)])
@pytest.mark.parametrize("width", [8, 255, 4096])
def test_one_bit_less_is_rejected(proof, claim, even, odd, width):
    with pytest.raises(NotProvedError, match="overflow"):
        proof([Design(width=width, even=even, odd=odd)], lambda design: claim(design) - 1)


@pytest.mark.parametrize("claim", [lambda d: 0, lambda d: pm_sizes.coefficient_excess(d) - 1])
def test_too_small_an_excess_is_rejected(claim):
    with pytest.raises(NotProvedError, match="x can"):
        sizes.prove_reduction([Design(width=255, odd=2)], claim)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda multiple, *arguments: multiple(*arguments) % 2 ** arguments[-1], "outgrow B"),
        (lambda multiple, *arguments: -multiple(*arguments), "x is not 1|remainder"),
    ],
)
def test_the_reduction_does_not_survive_another_multiple(alter, change, complaint):
    alter("multiple", change)
    with pytest.raises(NotProvedError, match=complaint):
        sizes.prove_reduction([Design(width=255)], pm_sizes.coefficient_excess)


@pytest.mark.parametrize(("check", "bits"), [(claims.exhaustive, 5), (claims.slow, 24)])
def test_the_searches_notice_a_false_bound(monkeypatch, check, bits):
    monkeypatch.setattr(bounds, "BOUNDS", {(4, 4): bounds.Budget(cost=170, slack=0)})
    with pytest.raises(NotProvedError, match="a run at"):
        check(4, 4, bits)
