"""The `jump` engine's budget: it follows the published bound, and the checker refuses less."""

from dataclasses import replace
from itertools import product
from pathlib import Path

import pytest

from xgcd.formal.bounds import NotProvedError, RefutedError, claims
from xgcd.formal.bounds.certificate import verify
from xgcd.formal.bounds.counts import prove
from xgcd.formal.bounds.exhaustive import divstep_extremes
from xgcd.formal.bounds.loops import half_delta_divsteps
from xgcd.formal.bounds.search import divstep_hulls
from xgcd.model import MAX_WIDTH, Design, bounds, reference
from xgcd.model.engines.jump import MAX_STEPS

MANUAL = (Path(__file__).parents[2] / "docs/how-it-works/bounds.md").read_text(encoding="utf-8")
WIDTHS = range(1, MAX_WIDTH + 1)


def test_the_budget_is_the_published_bound_or_one_more():
    excess = {bounds.DIVSTEPS.iterations(n) - (45907 * n + 30179) // 19929 for n in WIDTHS}
    assert excess <= {0, 1}


@pytest.mark.parametrize("steps", range(1, MAX_STEPS + 1))
def test_a_design_runs_the_fewest_clocks_that_cover_the_budget(steps):
    budget = Design(engine="jump", width=MAX_WIDTH, steps=steps).budget
    for n in WIDTHS:
        assert budget.iterations(n) == -(-bounds.DIVSTEPS.iterations(n) // steps)


def test_small_operands_meet_the_budget():
    claims.divsteps_exhaustive(max_bits=8)


@pytest.mark.parametrize("bits", [1, 2, 3, 6])
def test_the_exhaustive_search_agrees_with_the_model(bits):
    pairs = product(range(1, 2**bits, 2), range(2**bits))
    longest = max(reference.count_divsteps(f, g) for f, g in pairs)
    assert divstep_extremes(bits) == (longest, bits - 1)


@pytest.mark.parametrize("bits", [1, 3, 5, 8])
def test_the_true_worst_case_is_proved_and_one_less_is_refuted(bits):
    longest, _ = divstep_extremes(bits)
    prove(divstep_hulls(), lambda _: longest, [bits])
    with pytest.raises(RefutedError) as refutation:
        prove(divstep_hulls(), lambda _: longest - 1, [bits])
    f, g = refutation.value.first
    assert min(f, g) >= 0 and max(f, g) < 2**bits
    assert reference.count_divsteps(f, g) == longest


@pytest.mark.slow
def test_a_count_that_holds_only_for_g_up_to_f_is_refuted():
    def longest_ordered(bits):
        pairs = ((f, g) for f in range(1, 2**bits, 2) for g in range(f + 1))
        return max(reference.count_divsteps(f, g) for f, g in pairs)

    prove(divstep_hulls(ordered=True), longest_ordered, range(1, 7))
    with pytest.raises(RefutedError) as refutation:
        prove(divstep_hulls(), longest_ordered, range(1, 7))
    f, g = refutation.value.first
    assert g > f


def test_the_triangles_hulls_do_not_cover_the_square():
    with pytest.raises(NotProvedError, match="first values"):
        verify(replace(divstep_hulls(ordered=True), loop=half_delta_divsteps()))


def test_589_divsteps_are_rejected():
    with pytest.raises(NotProvedError, match="589"):
        prove(divstep_hulls(), lambda _: 589, [256], max_points=5000)


@pytest.mark.parametrize("check", [claims.divsteps_budget, claims.divsteps_exhaustive])
def test_a_budget_of_one_step_less_is_refused(monkeypatch, check):
    budget = bounds.DIVSTEPS
    monkeypatch.setattr(bounds, "DIVSTEPS", replace(budget, slack=budget.slack - budget.cost))
    with pytest.raises(NotProvedError, match=r"at \d+ bits"):
        check()


def test_a_budget_that_rounds_its_clocks_down_is_refused(monkeypatch):
    def rounded_down(design):
        cost = bounds.DIVSTEPS.cost
        slack = bounds.DIVSTEPS.slack - cost * (design.steps - 1)
        return replace(bounds.DIVSTEPS, cost=cost * design.steps, slack=slack)

    monkeypatch.setattr(Design, "budget", property(rounded_down))
    with pytest.raises(RefutedError):
        claims.divsteps_budget()


def test_another_divstep_is_noticed(monkeypatch):
    divstep = reference.divstep
    monkeypatch.setattr(reference, "divstep", lambda delta, *rest: divstep(delta - 2, *rest))
    with pytest.raises(NotProvedError, match="otherwise"):
        claims.divsteps_model()


@pytest.mark.parametrize("bits", [8, 255, 4096])
def test_a_power_of_two_takes_delta_to_both_ends_of_its_range(bits):
    state, offsets = (1, 2**bits - 1, 2 ** (bits - 1), 0, 0), set()
    while state[2]:
        state = reference.divstep(*state)
        offsets.add((state[0] - 1) // 2)
    assert (min(offsets), max(offsets)) == (1 - bits, bits - 1)


def test_the_manuals_table_gives_the_budget():
    def cells(count):
        return " | ".join(str(count(bits)) for bits in (255, 256, 1024, 4096))

    budget = bounds.DIVSTEPS
    formula = f"⌈({budget.unit}·n + {budget.slack})/{budget.cost}⌉"
    assert f"{formula} | {cells(budget.iterations)} |" in MANUAL
    assert cells(reference.half_delta_count) in MANUAL
    assert cells(lambda bits: reference.half_delta_count(bits, ordered=False)) in MANUAL
