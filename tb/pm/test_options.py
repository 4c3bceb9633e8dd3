"""Every pair of factors and every option, on narrow cores. A design's benches share one build."""

from itertools import combinations, product

import pytest

from xgcd.model.engines.pm import FACTORS
from xgcd.tb.lib.launch import run_bench
from xgcd.tb.lib.names import short_name
from xgcd.tb.pm.designs import OPTIONS, SAMPLE, every_design
from xgcd.tb.pm.probes import locations

# The streams see three kinds of job: of any length, of one length, and with a choice.
STREAM_SAMPLE = [d for d in SAMPLE if (d.even, d.odd) in ((2, 2), (4, 4), (8, 4))]
# With this one, each factor and each option's two settings are in the default run.
DEFAULT = [*STREAM_SAMPLE, *(d for d in SAMPLE if (d.even, d.odd) == (4, 8))]


def cases(default, others):
    """The ``default`` designs, and the rest of the ``others`` as slow tests."""
    slow = (pytest.param(d, marks=pytest.mark.slow) for d in others if d not in default)
    return [*default, *slow]


def test_the_sample_has_all_factors_and_all_pairs_of_options():
    assert {(design.even, design.odd) for design in SAMPLE} == set(product(FACTORS, repeat=2))
    for first, second in combinations(OPTIONS, 2):
        settings = {(getattr(design, first), getattr(design, second)) for design in SAMPLE}
        assert len(settings) == 4, (first, second)


@pytest.mark.parametrize(
    "design", cases(DEFAULT, dict.fromkeys([*SAMPLE, *every_design(18)])), ids=short_name
)
def test_lockstep(design):
    run_bench("xgcd.tb.pm.bench_lockstep", design, jobs=10, probes=locations(design))


@pytest.mark.parametrize("design", cases(DEFAULT, SAMPLE), ids=short_name)
def test_results(design):
    run_bench("xgcd.tb.gcd.bench_results", design, jobs=16, probes=locations(design))


@pytest.mark.parametrize("design", cases(STREAM_SAMPLE, SAMPLE), ids=short_name)
def test_streams(design):
    run_bench("xgcd.tb.gcd.bench_streams", design, jobs=4, probes=locations(design))
