"""The progress bar, on screens of several widths."""

import os

import pytest

from xgcd.cli import console


@pytest.mark.parametrize(("columns", "cells"), [(120, 20), (80, 14), (66, 0)])
def test_the_cells_give_way_to_the_figures(monkeypatch, capsys, columns, cells):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    monkeypatch.setattr("sys.stderr.fileno", lambda: 2)
    monkeypatch.setattr(os, "get_terminal_size", lambda _: os.terminal_size((columns, 24)))
    clock = iter([0, 0, 3600])
    with monkeypatch.context() as patch:
        patch.setattr("time.monotonic", lambda: next(clock))
        with console.progress_bar(2 * 10**9, "cycles") as bar:
            bar.show(10**9)

    drawn = f"[{'#' * (cells // 2)}{'.' * (cells // 2)}]"
    figures = " 50% 1,000,000,000 of 2,000,000,000 cycles, 1:00:00 left"
    assert f"xgcd: {drawn} {figures}" in capsys.readouterr().err.split("\r")
