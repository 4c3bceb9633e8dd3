"""The page on ``xgcd choose`` is of the stored measurements, and they are of today's cores."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path

import pytest

from xgcd.host.choice.measurements import read_measurements, spelling


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    return import_module("choose")


def test_the_page_states_the_errors_that_are_found(script):
    """If not, run ``benchmarks/choose.py refresh``."""
    page = script.choose_page.PAGE.read_text("utf-8")
    assert script.choose_page.error_table() in page
    assert script.choose_page.updated(page) == page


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
