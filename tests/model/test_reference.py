"""The reference algorithms against GMP, and the papers' figures against them."""

import random
import re
import runpy
from itertools import islice, product
from pathlib import Path
from statistics import fmean

import gmpy2
import pytest

from xgcd.model import MODULI, pm, reference, studies

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/how-it-works/other-algorithms.md").read_text(encoding="utf-8")
PAPERS = runpy.run_path(str(ROOT / "benchmarks" / "papers.py"))
FIXED = {
    reference.bos: reference.binary_count,
    reference.bernstein_yang: reference.bernstein_yang_count,
    reference.half_delta: reference.half_delta_count,
    reference.sict: reference.binary_count,
}
GCDS = [reference.euclid, reference.stein, *FIXED]

every_gcd = pytest.mark.parametrize("algorithm", GCDS)
every_pair = pytest.mark.parametrize(("even", "odd"), list(product((2, 4, 8), repeat=2)))
operands = PAPERS["operands"]


def assert_agrees_with_gmp(algorithm, x, m):
    run, gcd = algorithm(x, m), gmpy2.gcd(x, m)
    assert (run.gcd, run.inverse) == (gcd, gmpy2.invert(x, m) if gcd == 1 else None), (x, m)
    count = FIXED[algorithm](m.bit_length()) if algorithm in FIXED else run.needed
    assert run.needed <= run.iterations == count
    return run


@every_gcd
def test_every_small_job(algorithm):
    for m in range(3, 256, 2):
        for x in range(1, m):
            assert_agrees_with_gmp(algorithm, x, m)


@every_gcd
@pytest.mark.parametrize("bits", [45, 46, 255, 1024])
def test_random_jobs_with_and_without_a_common_factor(algorithm, bits):
    rng = random.Random(bits)
    for shared in (0, bits // 2) * 8:
        factor, m = rng.getrandbits(shared) | 1, rng.getrandbits(bits - shared) | 3
        assert_agrees_with_gmp(algorithm, factor * rng.randrange(1, m), factor * m)


@pytest.mark.parametrize("algorithm", [*GCDS, reference.fermat])
def test_edges_of_the_curves_fields(algorithm):
    for m in MODULI.values():
        for x in (1, 2, 3, m // 2, 2 ** (m.bit_length() - 1), m - 2, m - 1):
            assert_agrees_with_gmp(algorithm, x, m)


def test_euclid_and_stein_take_zero_and_oversized_operands():
    for x, m in product(range(40), range(1, 40)):
        assert_agrees_with_gmp(reference.euclid, x, m)
        if m % 2:
            assert_agrees_with_gmp(reference.stein, x, m)


def test_fermat_inverts_modulo_every_small_prime():
    for m in filter(gmpy2.is_prime, range(3, 260)):
        for x in range(1, m):
            run = assert_agrees_with_gmp(reference.fermat, x, m)
            assert run.iterations == (m - 2).bit_length() - 1


@pytest.mark.parametrize(
    ("algorithm", "trace"),
    [
        (reference.euclid, "7,3 3,1 1,0"),
        (reference.stein, "7,3 4,3 2,3 1,3 1,2 1,1 1,0"),
        (reference.bos, "7,3 2,3 1,3 1,1"),
        (reference.bernstein_yang, "7,3 3,-2 3,-1 -1,-2 -1,-1 -1,0"),
        (reference.bernstein_yang, "3,1 1,-1 1,0"),
        (reference.half_delta, "3,1 1,-1 -1,-1 -1,0"),
        (reference.sict, "7,3 3,2 1,1 1,0"),
    ],
)
def test_the_count_is_that_of_a_worked_example(algorithm, trace):
    first, *later = trace.split()
    m, x = map(int, first.split(","))
    assert algorithm(x, m).needed == len(later)


def test_both_divstep_counts_agree():
    for m in range(3, 64, 2):
        for x in range(1, m):
            assert reference.half_delta(x, m).needed == reference.count_divsteps(m, x)


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        (reference.euclid, (-1, 7)),
        (reference.euclid, (1, 0)),
        (reference.stein, (-1, 7)),
        (reference.stein, (3, 8)),
        (reference.fermat, (2, 15)),
        (reference.count_divsteps, (8, 3)),
        (reference.bernstein_yang_hull_count, (7,)),
        (studies.steering, (2, 4, 4, 4)),
        (studies.ending, (2, 4, 4, 4)),
        (studies.ending, (0, 0, 4, 4)),
        (studies.ending, (2, 3, 4, 4, 0)),
        *product([*FIXED, reference.fermat], [(0, 7), (7, 7), (3, 8)]),
    ],
)
def test_unsuitable_operands_are_refused(function, arguments):
    with pytest.raises(ValueError, match=r"not -?\w"):
        function(*arguments)


def test_the_means_at_1024_bits_are_the_papers():
    pairs = [(a, b) if b % 2 else (b, a) for a, b in operands(1024, 150)]
    for published, counts in (
        (598, (reference.euclid(*pair).needed for pair in pairs)),
        (2163, (reference.stein(*pair).needed for pair in pairs)),
        (1195, (pm.iterations(*pair, 4, 4) for pair in pairs)),
    ):
        assert fmean(counts) == pytest.approx(published, rel=0.007)


def test_table_5_differs_in_two_cells():
    rows = PAPERS["fixed_counts"]()
    differences = [(name, cell) for name, *cells in rows for cell in cells if isinstance(cell, str)]
    assert differences == [("Bernstein–Yang", "1087 (1086)"), ("Half-delta", "591 (590)")]
    assert PAPERS["markdown_table"](rows) in MANUAL


@every_pair
def test_the_studies_follow_the_models_loop(even, odd):
    for A, B in [*operands(64, 10), *operands(3, 40)]:
        steering, ending = studies.steering(A, B, even, odd), studies.ending(A, B, even, odd)
        states = list(islice(pm.trace(A, B, even, odd), ending.exact))
        wrong = [s for s in states if (abs(s.a) - abs(s.b)) * (2 * s.delta + 1) < 0]
        assert steering.with_delta == ending.exact
        assert steering.choices == sum(s.a * s.b % 2 for s in states)
        assert steering.wrong_choices == sum(s.a * s.b % 2 for s in wrong)
        assert steering.wrong_signs == len(wrong)
        assert ending.sampled % 4 == 0 and 0 <= ending.sampled - ending.exact < 4


def test_comparing_with_factors_of_two_is_the_binary_algorithm():
    # Bos stops at u = v, one subtraction before a value is zero.
    for m in range(3, 64, 2):
        for x in range(1, m, 2):
            assert studies.steering(x, m, 2, 2).with_comparison == reference.bos(x, m).needed + 1


@every_pair
def test_alpha_and_beta_are_safe_unless_the_odd_factor_is_2(even, odd):
    pairs = [(A, B) for A, B in product(range(32), repeat=2) if (A | B) & 1] + operands(256, 5)
    endings = [studies.ending(A, B, even, odd) for A, B in pairs]
    assert any(each.counted < each.exact for each in endings) == (odd == 2)


def test_the_studies_give_the_papers_figures():
    runs = [studies.steering(A, B, 8, 4) for A, B in operands(1024, 20)]
    assert fmean(r.wrong_choices / r.choices for r in runs) == pytest.approx(0.25, abs=0.02)
    assert fmean(r.with_delta / r.with_comparison for r in runs) == pytest.approx(1.15, abs=0.02)
    endings = [studies.ending(A, B, 4, 4) for A, B in operands(1024, 20)]
    assert fmean(each.counted - each.exact for each in endings) == pytest.approx(150, abs=10)


def test_the_manuals_example_runs():
    (code,) = re.findall(r"^```python\n(.*?)^```", MANUAL, re.DOTALL | re.MULTILINE)
    exec(code, {})


@pytest.mark.slow
@pytest.mark.parametrize("title", PAPERS["TABLES"])
def test_the_manual_shows_what_the_command_prints(title):
    results = (ROOT / "docs/reference/results.md").read_text(encoding="utf-8")
    assert PAPERS["markdown_table"](PAPERS["TABLES"][title]()) in MANUAL + results
