"""The fit behind ``xgcd choose``, its error, and which designs it offers."""

from dataclasses import replace

import pytest

from xgcd.host.choice.accuracy import held_out_accuracy
from xgcd.host.choice.engines import costs
from xgcd.host.choice.estimator import Estimator, Forecast
from xgcd.host.choice.fit import dot, fit
from xgcd.host.choice.measurements import read_measurements, write_measurements
from xgcd.host.choice.shortlist import LENGTH, Allowance, choose
from xgcd.host.choice.targets import ECP5, SKY130, TARGETS, smallest_ecp5
from xgcd.model import MAX_WIDTH, MIN_WIDTH, Design
from xgcd.model.engines import engines_for
from xgcd.model.jobs import GCD

STORED = read_measurements()
each_target = pytest.mark.parametrize("target", TARGETS.values(), ids=list(TARGETS))


def test_the_fit_finds_exact_weights():
    terms = [[1, n, n * k, 0] for n in (16, 255, 4096) for k in (1, 8)]
    weights = [300, 0.5, 2, 0]
    assert fit(terms, [dot(weights, row) for row in terms]) == pytest.approx(weights, rel=1e-5)


def test_the_fit_weighs_relative_errors():
    # (w/1 - 1)² + (w/3 - 1)² is least at 1.2, where the plain mean is 2.
    assert fit([[1], [1]], [1, 3]) == pytest.approx([1.2])


def test_a_term_never_lowers_an_estimate():
    assert fit([[1, 1], [1, 2]], [3, 1]) == pytest.approx([1.2, 0])


def test_terms_that_the_measurements_cannot_tell_apart_still_fit():
    assert dot(fit([[1, 255], [1, 255]], [4, 4]), [1, 255]) == pytest.approx(4)


def test_the_measurements_survive_writing(tmp_path):
    write_measurements(STORED, tmp_path / "rows.csv")
    assert read_measurements(tmp_path / "rows.csv") == STORED


@each_target
def test_a_design_that_is_held_out_has_no_say(target):
    changed = [replace(r, area=9, period_ns=99) if r.held_out else r for r in STORED]
    before, after = (Estimator(target, rows) for rows in (STORED, changed))
    assert before.forecasts(64, inverse_only=True) == after.forecasts(64, inverse_only=True)
    assert before.held_out
    assert not {row.design for row in before.held_out} & {row.design for row in before.fitted}


def test_the_error_is_a_share_of_what_was_measured_at_the_last_stage():
    def row(width, area, period_ns, held_out, stage="repaired"):
        design = Design(engine="pm", width=width, constant_time=True, inverse_only=True)
        figures = {"area": area, "period_ns": period_ns, "held_out": held_out, "stage": stage}
        return replace(STORED[0], target="sky130", design=design, **figures)

    # These make the estimates an area of 1 for each bit, and a period of 6.
    rows = [row(10, 10, 6, False), row(20, 20, 6, False)]
    rows += [row(40, 50, 6, True), row(88, 80, 4, True), row(99, 1, 1, True, "synthesis")]
    found = held_out_accuracy(Estimator(SKY130, rows))
    assert (found.designs, found.least_width, found.most_width) == (2, 40, 88)
    assert (found.area_mean, found.area_worst) == pytest.approx((0.15, 0.2), abs=1e-4)
    assert (found.latency_mean, found.latency_worst) == pytest.approx((0.25, 0.5), abs=1e-4)


@each_target
@pytest.mark.parametrize("width", [MIN_WIDTH, MAX_WIDTH])
def test_every_integer_engine_is_estimated_at_either_end(target, width):
    estimator = Estimator(target, STORED)
    forecasts = estimator.forecasts(width, inverse_only=True)
    assert {each.design.engine for each in forecasts} == set(engines_for(GCD))
    for each in forecasts:
        widths = [r.design.width for r in estimator.fitted if r.design.engine == each.design.engine]
        assert each.extrapolated == (not min(widths) <= width <= max(widths))
        assert each.area > 0 and 1 < each.period_ns < 100


def test_the_blocks_are_those_that_the_tools_used():
    rows = [row for row in STORED if row.target == ECP5.name]
    counted = [costs(row.design.engine).blocks(row.design) for row in rows]
    assert counted == [(row.dsp_blocks, row.block_rams) for row in rows]


@pytest.mark.parametrize(
    ("needs", "size"),
    [
        ((21_000, 28, 56), "25F"),
        ((24_000, 0, 0), "45F"),  # It would fill a 25F too well to route.
        ((100, 29, 0), "45F"),
        ((100, 0, 109), "85F"),
        ((80_000, 0, 0), None),
    ],
)
def test_the_smallest_ecp5(needs, size):
    assert smallest_ecp5(*needs) == size


def forecast(area, latency_us, dsp_blocks=0, ecp5="25F"):
    return Forecast(
        design=STORED[0].design,
        cycles=1000,
        area=area,
        period_ns=latency_us,
        dsp_blocks=dsp_blocks,
        block_rams=0,
        ecp5=ecp5,
        stage="routing",
        extrapolated=False,
    )


def offers(points, *, every=False, **limits):
    choice = choose([forecast(*each) for each in points], ECP5, Allowance(**limits), every=every)
    return choice.fits, {(f.area, f.latency_us): merits for f, merits in choice.offers.items()}


def test_a_design_that_another_beats_is_left_out_unless_it_saves_dsp_blocks():
    points = [(5, 1, 12), (6, 2, 12), (7, 50), (8, 50), (9, 0.5), (10, 0.7, 4)]
    assert list(offers(points)[1]) == [(5, 1), (7, 50), (9, 0.5)]
    assert list(offers(points, dsp_blocks=11)[1]) == [(7, 50), (9, 0.5)]


def test_a_shortlist_has_the_winners_and_those_least_like_them():
    points = [(1, 900), (1.1, 880), (4, 100), (10, 4), (10.1, 3.99), (30, 2), (99, 1.01), (100, 1)]
    _, found = offers(points)
    assert len(found) == LENGTH
    assert found == {
        (1, 900): ["smallest"],
        (4, 100): [],
        (10, 4): ["least area × latency"],
        (30, 2): [],
        (100, 1): ["fastest"],
    }
    assert list(offers(points, every=True)[1]) == points


def test_a_design_at_both_limits_fits():
    fits, found = offers([(1, 9), (2, 4), (3, 3)], area=2, latency_us=4)
    assert fits and list(found) == [(2, 4)]


def test_the_nearest_overruns_by_the_smallest_share():
    points = [(10, 4), (15, 1.5), (40, 1)]
    assert offers(points, area=10, latency_us=1) == (False, {(15, 1.5): ["nearest"]})
    assert offers(points, area=5) == (False, {(10, 4): ["nearest"]})


def test_what_fits_no_part_is_not_even_the_nearest():
    assert offers([(1, 9), (2, 1, 0, None)], latency_us=2) == (False, {(1, 9): ["nearest"]})
