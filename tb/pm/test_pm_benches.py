"""Every pair of factors, every option and many widths. A design's benches share one build."""

from itertools import combinations, product

import pytest

from xgcd.model import MAX_WIDTH, MIN_WIDTH, Design
from xgcd.model.bounds import BOUNDS
from xgcd.model.engines.pm import FACTORS
from xgcd.rtl import make_engine
from xgcd.tb.gcd.short_budget import run_short_of_iterations
from xgcd.tb.lib.bulk import check_every_request
from xgcd.tb.lib.launch import run_bench
from xgcd.tb.lib.marks import short_name, slow
from xgcd.tb.lib.verilog import Location

OPTIONS = ("constant_time", "inverse_only", "late_selects", "precomputed_control")

# Each pair of factors once, and each two options in all four of their combinations. The widths
# lie on both sides of 16 bits, where the adders around the loop become segmented.
SAMPLE = (
    Design(width=13, even=2, odd=2),
    Design(width=17, even=4, odd=2, inverse_only=True, late_selects=False),
    Design(width=16, even=8, odd=2, precomputed_control=False),
    Design(width=19, even=2, odd=4, constant_time=True),
    Design(width=15, even=4, odd=4, constant_time=True, inverse_only=True),
    Design(width=20, even=8, odd=4),
    Design(width=14, even=2, odd=8, inverse_only=True, precomputed_control=False),
    Design(
        width=18, even=4, odd=8, constant_time=True, late_selects=False, precomputed_control=False
    ),
    Design(width=21, even=8, odd=8, late_selects=False),
)
# The streams see three kinds of job: of any length, of one length, and with a choice.
STREAM_SAMPLE = [d for d in SAMPLE if (d.even, d.odd) in ((2, 2), (4, 4), (8, 4))]
# With this one, each factor and each option's two settings are in the default run.
DEFAULT = [*STREAM_SAMPLE, *(d for d in SAMPLE if (d.even, d.odd) == (4, 8))]
# The width fills its port, so `operand_bits` cannot be too large. δ has its fewest spare bits.
QUICK_WIDTH = Design(width=63, even=8, odd=8)
# The ends of the range of widths, and those at which the circuit changes its shape.
WIDTHS = [
    # The shifts take up the largest part of the word.
    Design(width=MIN_WIDTH, even=8, odd=8),
    Design(width=MIN_WIDTH + 1, even=2, odd=2),
    # The operands fill a whole number of segments, or leave one bit for the last.
    Design(width=32, even=4, odd=8),
    Design(width=65, even=8, odd=2),
    # The finisher's adder for x has gained a level, and those for the GCD and y have not.
    Design(width=267, even=2, odd=2),
    # The adder for 3·B has just gained a level, so the loop must wait longer for it.
    Design(width=271, even=8, odd=4, inverse_only=True),
    # All of the finisher's adders have just gained a level.
    Design(width=272, even=2, odd=4),
]
# The signals that the lock-step bench reads and that are no registers.
PROBES = [Location(("engine", "loop", "ab"), f"selects_write_{row}") for row in "ab"]


def every_design(width):
    """All combinations of factors and options that can be built."""
    for even, odd, *switches in product(FACTORS, FACTORS, *[(False, True)] * len(OPTIONS)):
        options = dict(zip(OPTIONS, switches, strict=True))
        if odd != 2 or not options["constant_time"]:
            yield Design(width=width, even=even, odd=odd, **options)


def cases(default, others):
    """The ``default`` designs, and the rest of the ``others`` as slow tests."""
    return [*default, *(slow(design) for design in others if design not in default)]


def test_the_sample_has_all_factors_and_all_pairs_of_options():
    assert {(design.even, design.odd) for design in SAMPLE} == set(product(FACTORS, repeat=2))
    for first, second in combinations(OPTIONS, 2):
        settings = {(getattr(design, first), getattr(design, second)) for design in SAMPLE}
        assert len(settings) == 4, (first, second)


@pytest.mark.parametrize(
    "design", cases(DEFAULT, dict.fromkeys([*SAMPLE, *every_design(18)])), ids=short_name
)
def test_lockstep(design):
    run_bench("xgcd.tb.pm.bench_lockstep", design, jobs=10, probes=PROBES)


@pytest.mark.parametrize("design", cases(DEFAULT, SAMPLE), ids=short_name)
def test_results(design):
    run_bench("xgcd.tb.gcd.bench_results", design, jobs=16, probes=PROBES)


@pytest.mark.parametrize("design", cases(STREAM_SAMPLE, SAMPLE), ids=short_name)
def test_streams(design):
    run_bench("xgcd.tb.gcd.bench_streams", design, jobs=4, probes=PROBES)


@pytest.mark.parametrize("design", cases([QUICK_WIDTH], WIDTHS), ids=short_name)
@pytest.mark.parametrize("bench", ["pm.bench_lockstep", "gcd.bench_results"])
def test_width(bench, design):
    jobs = max(2, 400 // design.width)
    run_bench(f"xgcd.tb.{bench}", design, jobs=jobs, probes=PROBES)


@pytest.mark.slow
def test_streams_and_reset_with_the_deeper_adders():
    design = Design(width=272, even=8, odd=4)
    run_bench("xgcd.tb.gcd.bench_streams", design, jobs=1)


@pytest.mark.slow
def test_the_widest_core():
    design = Design(width=MAX_WIDTH, even=8, odd=4)
    run_bench("xgcd.tb.gcd.bench_results", design, jobs=1, random_power_up=False)


@pytest.mark.slow
@pytest.mark.parametrize(("even", "odd"), list(product(FACTORS, repeat=2)))
def test_all_operands_at_8_bits(even, odd):
    check_every_request(Design(width=8, even=even, odd=odd))


@pytest.mark.slow
@pytest.mark.parametrize("factor", FACTORS)
def test_all_operands_of_the_smallest_inverter(factor):
    plain = {"inverse_only": True, "late_selects": False, "precomputed_control": False}
    check_every_request(Design(width=8, even=factor, odd=factor, constant_time=factor > 2, **plain))


@pytest.mark.parametrize(
    "design",
    [Design(width=12, even=2, odd=4, inverse_only=True), slow(Design(width=12, even=4, odd=2))],
    ids=["by a bound", "by the watchdog"],
)
def test_a_job_that_runs_out_of_iterations_is_flagged(design):
    run_short_of_iterations(design, jobs=10)


@pytest.mark.parametrize(("even", "odd"), BOUNDS)
@pytest.mark.parametrize("inverse_only", [False, True])
def test_at_most_24_cycles_lie_outside_the_loop_at_255_bits(even, odd, inverse_only):
    """That is the engine's promise. The oracle holds every simulated job to it."""
    engine = make_engine(Design(width=255, even=even, odd=odd, inverse_only=inverse_only))
    for iterations in range(engine.design.worst_case() + 1):
        [cycles] = engine.cycles(iterations)
        assert 0 < cycles - iterations <= 24
