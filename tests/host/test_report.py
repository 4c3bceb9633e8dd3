"""A flow's report, and the results page that is made from the stored ones."""

import json
import runpy
from pathlib import Path

import pytest

from xgcd.host import InputError
from xgcd.host.flows.report import Report, worst_cycles
from xgcd.model import PRESETS, Design

ROOT = Path(__file__).parents[2]
STORED = sorted(ROOT.glob("docs/reports/*.json"))


@pytest.fixture
def report():
    design = PRESETS["inverse255"]
    return Report(flow="ecp5", command="xgcd", design=design, target="t", cycles=205, period_ns=8)


def test_a_report_reads_back_and_ignores_new_keys(tmp_path, report):
    report.write(tmp_path)
    file = tmp_path / "report.json"
    stored = json.loads(file.read_text())
    assert (stored["format"], stored["preset"], stored["latency_us"]) == (1, "inverse255", 1.64)
    file.write_text(json.dumps(stored | {"new": 1}))
    assert Report.read(file) == report


@pytest.mark.parametrize(
    ("change", "cause"), [({"format": 2}, "its format is 2"), ({"design": {"width": 1}}, "width")]
)
def test_a_bad_report_is_refused(tmp_path, report, change, cause):
    (tmp_path / "report.json").write_text(json.dumps(report.to_json() | change))
    with pytest.raises(InputError, match=cause):
        Report.read(tmp_path / "report.json")


def test_a_core_with_no_bound_has_no_cycles():
    assert worst_cycles(Design(width=16, odd=2)) is None


@pytest.mark.parametrize("file", STORED, ids=lambda file: file.stem)
def test_a_stored_report_is_of_a_current_design(file):
    stored, report = json.loads(file.read_text("utf-8")), Report.read(file)
    assert stored["preset"] == report.preset
    assert report.cycles == worst_cycles(report.design)


def test_the_results_page_has_every_stored_report():
    page = (ROOT / "docs/reference/results.md").read_text("utf-8")
    assert runpy.run_path(str(ROOT / "benchmarks/builds.py"))["updated"](page) == page
    assert STORED
    assert all(f"`{Report.read(file).command}`" in page for file in STORED)
