"""The page on ``xgcd choose`` is of the stored measurements, and they are of today's cores."""

import runpy
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from xgcd.host.choice.measurements import read_measurements, spelling


@pytest.fixture
def script(monkeypatch):
    folder = Path(__file__).parents[2] / "scripts/choose"
    monkeypatch.syspath_prepend(folder)
    return SimpleNamespace(**runpy.run_path(str(folder / "__main__.py")))


def test_the_page_states_the_errors_that_are_found(script):
    """If not, run ``python scripts/choose refresh``."""
    page = script.page.PAGE.read_text("utf-8")
    assert script.page.error_table() in page
    assert script.page.updated(page) == page


def test_a_row_of_other_verilog_is_stale(script):
    planned = script.PLAN[0]
    row = script.row_for(planned, read_measurements())
    complaint = f"measure {row.target} {spelling(row.design)}"
    for design, is_stale in ((row.design, False), (replace(row.design, width=33), True)):
        rows = [replace(row, source=script.fingerprint(design))]
        assert (complaint in script.stale([planned], rows)) == is_stale


@pytest.mark.slow
def test_no_row_is_stale(script):
    assert list(script.stale(script.PLAN, read_measurements())) == []
