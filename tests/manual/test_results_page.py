"""The figures and the plot in the manual are those of the sweep that is stored beside them."""

import re
from pathlib import Path

import pytest

from xgcd.asic.sweep.table import read_csv
from xgcd.model import PRESETS
from xgcd.rtl import make_engine

ROOT = Path(__file__).parents[2]
POINTS = {point.preset: point for point in read_csv(ROOT / "docs/sweep.csv") if point.preset}


def test_the_stored_sweep_is_of_the_current_presets():
    plot = (ROOT / "docs/sweep.svg").read_text(encoding="utf-8")
    for name, point in POINTS.items():
        assert point.design == PRESETS[name]
        assert (
            point.cycles == make_engine(point.design).cycles(point.design.budget.iterations(255))[0]
        )
        assert name in plot


@pytest.mark.parametrize(("page", "rows"), [("README.md", 5), ("docs/reference/results.md", 7)])
def test_the_tables_quote_it(page, rows):
    text = (ROOT / page).read_text(encoding="utf-8").partition("\n## Builds")[0]
    found = re.findall(r"^\| `([\w-]+)`(.* mm² .*)$", text, re.MULTILINE)
    assert len(found) == rows
    for name, cells in found:
        point = POINTS[name]
        assert point.stage == "repaired"
        assert f"| {point.cycles:.0f} |" in cells
        assert f"| {point.area_um2 / 1e6:.3f} mm² |" in cells
        assert f"| {point.period_ns:.2f} ns | {point.latency_us:.2f} µs |" in cells
