"""The slots of the jump engine's rows, and the search that chooses them."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

from xgcd.model.engines.jump import MAX_STEPS
from xgcd.rtl.jump.terms import slots

SEARCH = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[2] / "scripts/slots.py")))


def table(steps, row):
    return [frozenset((factor, "fg"[source]) for factor, source in s) for s in slots(steps, row)]


@pytest.mark.parametrize("steps", range(1, MAX_STEPS + 1))
@pytest.mark.parametrize("row", [0, 1])
def test_the_slots_make_every_row_and_have_no_spare_term(steps, row):
    wanted, found = SEARCH.Row(steps, row), table(steps, row)
    assert wanted.missing(found) == 0
    for index, slot in enumerate(found):
        for term in slot:
            assert wanted.missing([*found[:index], slot - {term}, *found[index + 1 :]]) > 0


@pytest.mark.parametrize(
    ("steps", "tries", "moves"),
    [(2, 1, 5000), *(pytest.param(k, 4, 30_000, marks=pytest.mark.slow) for k in range(1, 7))],
)
@pytest.mark.parametrize("row", [0, 1])
def test_the_search_finds_slots_of_the_same_cost(steps, tries, moves, row):
    assert SEARCH.cost(SEARCH.search(steps, row, tries, moves)) == SEARCH.cost(table(steps, row))
