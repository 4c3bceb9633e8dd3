"""What a release wrote opens whole, though a preset's name has since moved to another core."""

import csv
import json
from pathlib import Path

import pytest

from xgcd.asic.sweep.table import read_csv, write_csv
from xgcd.host.flows.report import Report, worst_cycles
from xgcd.model import PRESETS, Design

RELEASED = Path(__file__).parents[1] / "released"


def test_a_sweep_keeps_its_designs_and_figures():
    points = read_csv(RELEASED / "sweep-1.csv")
    named = {point.preset: point for point in points}
    curve = named["p25519"]
    assert curve.design == PRESETS["p25519-pm"]
    assert (curve.cycles, curve.area_um2, curve.period_ns) == (438, 271020, 5.605)
    assert named["inverse255"].design == Design(
        engine="jump", width=255, steps=3, carry_spacing=12, constant_time=True, inverse_only=True
    )


@pytest.mark.parametrize("name", ["sweep-1.csv", "sweep-before-repair.csv"])
def test_a_sweep_loses_no_cell_and_is_redrawn_at_its_own_stage(name, xgcd, tmp_path):
    again, plot = tmp_path / "again.csv", tmp_path / "plot.svg"
    write_csv(read_csv(RELEASED / name), again)
    old, new = (csv.DictReader(file.read_text().splitlines()) for file in (RELEASED / name, again))
    for before, after in zip(old, new, strict=True):
        assert before.items() <= after.items()

    status, _, err = xgcd("sweep", "--redraw", str(RELEASED / name), "--plot", str(plot))
    assert (status, err) == (0, f"xgcd: wrote {plot}\n")
    assert "placed, no timing repair" in plot.read_text(encoding="utf-8")


def test_a_report_keeps_its_design_and_figures():
    stored = json.loads((RELEASED / "report-1.json").read_bytes())
    report = Report.read(RELEASED / "report-1.json")
    assert (stored["preset"], report.design) == ("p25519", PRESETS["p25519-pm"])
    assert (report.command, report.figures) == (stored["command"], stored["figures"])
    assert (report.cycles, report.period_ns) == (438, 8.589)


def test_a_report_of_a_polynomial_core_has_one_step_a_pass():
    report = Report.read(RELEASED / "report-1-poly.json")
    assert (report.design.ring, report.design.lanes, report.design.pass_steps) == ("bike1", 512, 1)
    assert report.cycles == worst_cycles(report.design)
