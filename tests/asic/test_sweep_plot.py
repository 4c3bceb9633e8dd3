"""A sweep's Pareto front, its CSV and its plot, from made-up points."""

import itertools
import random
from dataclasses import replace

import pytest

from xgcd.asic.estimate import STAGES
from xgcd.asic.sweep import space
from xgcd.asic.sweep.plot import draw
from xgcd.asic.sweep.point import TASK_OPTIONS, Point, pareto_front
from xgcd.asic.sweep.references import PUBLISHED, Reference, comparable
from xgcd.asic.sweep.table import read_csv, write_csv
from xgcd.host import InputError
from xgcd.model import Design
from xgcd.model.presets import preset_name

INVERTER = Design(width=255, constant_time=True, inverse_only=True)
FIXED = replace(INVERTER, engine="jump", modulus="p25519")


def point(cycles, area, design=INVERTER, **changes):
    figures = {"mode": "constant", "stage": "placed", "period_ns": 5.0, **changes}
    name = preset_name(design)
    return Point(
        design=design, preset=name, samples=9, seed=0, cycles=cycles, area_um2=area, **figures
    )


@pytest.fixture
def crowd():
    """The default sweep's designs, scattered at random."""
    rng = random.Random(1)
    designs, _ = space.designs({})
    return [point(rng.randrange(150, 700), rng.randrange(10**5, 10**6), d) for d in designs]


def test_the_front_keeps_ties_and_drops_whatever_is_beaten_on_one_cost():
    best = [point(100, 900), point(200, 500), point(200, 500, error="twin"), point(400, 100)]
    beaten = [point(100, 901), point(201, 500), point(300, 600)]
    unmeasured = [point(1, None), point(None, 1), point(1, 1, period_ns=None)]
    assert pareto_front([*beaten, *best, *unmeasured]) == best


@pytest.mark.parametrize(
    "other",
    [
        point(200, 200, replace(INVERTER, width=256)),
        point(200, 200, replace(INVERTER, inverse_only=False)),
        point(200, 200, mode="variable"),
        point(200, 200, stage="synthesis"),
        point(200, 200, FIXED),
    ],
    ids=["width", "outputs", "mode", "stage", "modulus"],
)
def test_a_point_competes_only_with_those_that_do_its_task(other):
    assert other in pareto_front([point(100, 100), other])


@pytest.mark.parametrize("extra", ["self_check", "with_scale", "with_step_count", "with_raw_state"])
def test_a_plain_core_does_not_beat_one_that_does_more(extra):
    plain = replace(INVERTER, engine="jump")
    more, worse = (point(cost, cost, replace(plain, **{extra: True})) for cost in (200, 300))
    assert pareto_front([point(100, 100, plain), more, worse])[1:] == [more]


def test_each_option_is_known_to_change_the_task_or_only_the_costs():
    tunings = {"even", "odd", "late_selects", "precomputed_control", "multipliers"}
    tunings |= {"steps", "carry_spacing", "carry_chains", "constant_time"}
    assert space.SWEPT_OPTIONS.keys() - tunings == {"modulus", *TASK_OPTIONS}


def test_the_published_rtl_is_shown_at_the_same_stage_and_only_beside_its_like():
    for stage, latency in zip(STAGES, (1.37, 2.86, 1.61), strict=True):
        assert comparable([point(1, 1, stage=stage)]) == [Reference("published RTL", 0.69, latency)]
    unlike = [
        point(1, 1, replace(INVERTER, width=256)),
        point(1, 1, mode="variable"),
        point(1, 1, FIXED),
    ]
    assert comparable(unlike) == []


def test_the_csv_gives_back_its_points(crowd, tmp_path):
    points = [*crowd, point(12.125, None, period_ns=None, stage=None, error='said "no", twice')]
    write_csv(points, tmp_path / "sweep.csv")
    assert read_csv(tmp_path / "sweep.csv") == points


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("cycles,", "clocks,", "line 1: expected a CSV header"),
        (",777,", ",many,", "line 2: area_um2 cannot be 'many'"),
        (",777,", ",-1,", "line 2: area_um2 is -1"),
        (",123,", ",nan,", "line 2: cycles is nan"),
        (",255,", ",,", "line 2: width is empty"),
        (",pm,", ",other,", "line 2: engine must be"),
        (",true,", ",1,", "line 2: constant_time cannot be '1'"),
        (",777,", ",", r"line 2: the row has \d+ cells"),
        (",placed,", ",,", "line 2: stage is empty"),
        ("inverse_only,", "outputs,", "line 2: inverse_only is empty or missing"),
        (",placed,", ",Placed,", "line 2: stage cannot be 'Placed'"),
    ],
)
def test_a_damaged_csv_is_refused_with_its_line(tmp_path, old, new, cause):
    file = tmp_path / "sweep.csv"
    write_csv([point(123, 777)], file)
    file.write_text(file.read_text().replace(old, new, 1))
    with pytest.raises(InputError, match=cause):
        read_csv(file)


def test_csv_files_may_be_joined_and_saved_by_a_spreadsheet(tmp_path):
    file = tmp_path / "sweep.csv"
    write_csv([point(123, 777)], file)
    text = file.read_text().replace(",", ";").replace(";255;", ";255.0;").replace("true", "TRUE")
    file.write_text(f"My sweep\n{text};;;\n{text}", encoding="utf-8-sig")
    assert read_csv(file) == [point(123, 777)] * 2


def test_a_modulus_may_be_saved_as_a_float_but_not_rounded(tmp_path):
    file = tmp_path / "sweep.csv"
    points = [point(123, 777, replace(FIXED, modulus=m)) for m in (65537, 2**61 - 1, 2**255 - 31)]
    write_csv(points, file)
    file.write_text(file.read_text().replace(",65537,", ",65537.0,"))
    assert read_csv(file) == points
    file.write_text(file.read_text().replace(str(2**61 - 1), "2.30584E+18"))
    with pytest.raises(InputError, match="line 3: the modulus"):
        read_csv(file)


def test_a_modulus_is_in_the_labels_or_else_in_the_title():
    fixed = point(100, 100, replace(FIXED, steps=1))
    (axes,) = draw([fixed, point(200, 200)], []).axes
    assert "1/12, mod p25519" in [text.get_text() for text in axes.texts]
    assert [line.get_fillstyle() for line in axes.lines if line.get_marker() == "o"] == ["left"]
    assert "mod" not in axes.get_title("left")
    (axes,) = draw([fixed], []).axes
    assert axes.get_title("left").endswith("mod p25519")


def test_a_decimal_comma_is_refused_since_it_may_be_grouping(tmp_path):
    file = tmp_path / "sweep.csv"
    write_csv([point(123, 777, period_ns=5.023)], file)
    file.write_text(file.read_text().replace(",", ";").replace(".", ","))
    with pytest.raises(InputError, match=r"line 2: period_ns cannot be '5,023': .* a point"):
        read_csv(file)


def test_the_staircase_joins_the_front():
    figure = draw([point(400, 100_000), point(300, 600_000), point(200, 500_000)], [])
    (line,) = (line for line in figure.axes[0].lines if line.get_gid() == "front")
    assert line.get_xydata().tolist() == [[1.0, 0.5], [2.0, 0.5], [2.0, 0.1]]


def test_every_point_has_a_label_that_covers_nothing(crowd):
    reference = PUBLISHED["placed"]
    (axes,) = draw(crowd, [reference]).axes
    texts = [text.get_text() for text in axes.texts]
    assert len(texts) == len(crowd) + 1
    assert {"published RTL", "pm255: (2, 4)", "(8, 8)"} <= set(texts)

    boxes = [text.get_window_extent() for text in axes.texts]
    costs = [*(point.cost for point in crowd), (reference.latency_us, reference.area_mm2)]
    spots = axes.transData.transform(costs)
    assert not any(one.overlaps(other) for one, other in itertools.combinations(boxes, 2))
    assert not any(box.padded(3).count_contains(spots) for box in boxes)
    assert all(axes.bbox.count_contains(box.corners()) == 4 for box in boxes)


def test_labels_that_have_no_room_are_left_out_rather_than_piled_up(crowd):
    huddle = [replace(each, cycles=300 + n, area_um2=300_000 + n) for n, each in enumerate(crowd)]
    (axes,) = draw([*huddle, point(150, 10**6), point(700, 10**5)], []).axes
    boxes = [text.get_window_extent() for text in axes.texts]
    assert 5 < len(boxes) < len(huddle)
    assert not any(one.overlaps(other) for one, other in itertools.combinations(boxes, 2))
