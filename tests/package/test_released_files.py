"""What a release wrote opens whole, though a preset's name has since moved to another core."""

import json
from pathlib import Path

from xgcd.asic.sweep.table import read_csv, write_csv
from xgcd.host.flows.report import Report
from xgcd.model import PRESETS

RELEASED = Path(__file__).parents[1] / "released"


def test_a_sweep_keeps_its_designs_and_figures(tmp_path):
    points = read_csv(RELEASED / "sweep-1.csv")
    assert {point.preset: point.design for point in points} == {
        "p25519": PRESETS["p25519-pm"],
        "inverse255": PRESETS["inverse255"],
        "sict255": PRESETS["sict255"],
    }
    assert (points[0].cycles, points[0].area_um2, points[0].period_ns) == (438, 271020, 5.605)
    write_csv(points, tmp_path / "again.csv")
    assert read_csv(tmp_path / "again.csv") == points


def test_a_report_keeps_its_design_and_figures():
    stored = json.loads((RELEASED / "report-1.json").read_bytes())
    report = Report.read(RELEASED / "report-1.json")
    assert (stored["preset"], report.design) == ("p25519", PRESETS["p25519-pm"])
    assert (report.command, report.figures) == (stored["command"], stored["figures"])
    assert (report.cycles, report.period_ns) == (438, 8.589)
