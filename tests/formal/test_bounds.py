"""The bounds in the model: proved by the checker, and met by real runs."""

import pickle
import re
import shlex
from fractions import Fraction
from itertools import islice, pairwise, product
from pathlib import Path

import pytest

from xgcd.formal.bounds import checks, claims
from xgcd.formal.bounds.__main__ import main
from xgcd.formal.bounds.exhaustive import longest_run
from xgcd.model import MAX_WIDTH, Design, bounds, pm, pm_sizes
from xgcd.model.reference import count_divsteps

MANUAL = (Path(__file__).parents[2] / "docs/how-it-works/bounds.md").read_text(encoding="utf-8")
ALL_PAIRS = list(product((2, 4, 8), repeat=2))

every_pair = pytest.mark.parametrize(("even", "odd"), ALL_PAIRS)
bounded_pair = pytest.mark.parametrize(("even", "odd"), bounds.BOUNDS)


# `make formal` runs every check too.
QUICK = ("iterations-4-4", "values", "delta", "divsteps-budget", "published")


def check_cases():
    assert set(QUICK) <= set(checks())
    for name in checks():
        yield pytest.param(name, marks=() if name in QUICK else pytest.mark.slow)


@pytest.mark.parametrize("name", list(check_cases()))
def test_claim_holds(name):
    line = pickle.loads(pickle.dumps(checks()[name]))()
    assert len(line.splitlines()) == 1


def test_every_constant_time_design_has_a_bound():
    designs = (Design(width=8, even=even, odd=odd) for even, odd in ALL_PAIRS)
    assert {(design.even, design.odd) for design in designs if design.has_bound} == {*bounds.BOUNDS}


@pytest.mark.parametrize(
    ("pair", "rate"), [((4, 4), "1.66"), ((8, 4), "1.66"), ((4, 8), "1.57"), ((8, 8), "1.57")]
)
def test_bounds_are_low(pair, rate):
    rate = Fraction(rate)
    assert all(bounds.BOUNDS[pair].iterations(n) <= rate * n + 8 for n in range(1, MAX_WIDTH + 1))


@bounded_pair
def test_small_operands_meet_the_bound(even, odd):
    claims.exhaustive(even, odd, max_bits=7)


@every_pair
def test_the_exhaustive_search_agrees_with_the_model(even, odd):
    for bits in (1, 3, 5):
        pairs = (pair for pair in product(range(2**bits), repeat=2) if (pair[0] | pair[1]) & 1)
        assert longest_run(even, odd, bits) == max(pm.iterations(*p, even, odd) for p in pairs)


def test_slow_inputs_meet_every_bound(vectors):
    for row in vectors("slow-inputs.jsonl"):
        a, b = int(row["a"], 0), int(row["b"], 0)
        assert pm.iterations(a, b, row["even"], row["odd"]) == row["iterations"]
        for pair, budget in bounds.BOUNDS.items():
            longest = max(pm.iterations(a, b, *pair), pm.iterations(b, a, *pair))
            assert longest <= budget.iterations(max(a, b).bit_length())


def test_published_inputs_need_all_590_divsteps(vectors):
    jobs = [(int(row["m"], 0), int(row["x"], 0)) for row in vectors("modinv.jsonl")]
    assert max(count_divsteps(f, g) for f, g in jobs if f % 2 and 0 <= g <= f < 2**256) == 590


def assert_sizes_hold(design, A, B):
    """Follows one run to the end of its budget, and as far again as hardware may overrun."""
    even, odd, width = design.even, design.odd, design.width
    length = design.budget.iterations(width) + pm_sizes.OVERRUN
    excess = pm_sizes.coefficient_excess(design)
    value_limit, delta_limit = (
        2 ** pm_sizes.value_bits(design),
        2 ** (pm_sizes.delta_bits(design) - 1),
    )
    coefficient_limit = 2 ** pm_sizes.coefficient_bits(design)

    states = list(islice(pm.trace(A, B, even, odd), length + 1))
    for before, state in pairwise(states):
        branch = pm.choose(before.a, before.b, before.delta, even, odd)
        assert abs(before.a) + abs(before.b) < value_limit
        assert max(abs(state.u), abs(state.y)) <= (excess or 1) * max(B, 1)
        assert max(abs(state.m), abs(state.n)) <= (excess or 1) * max(A, 1)
        written = (state.y, state.n) if branch.into_b else (state.u, state.m)
        assert max(map(abs, written)) << branch.shift < coefficient_limit
        assert before.converged or -delta_limit <= state.delta < delta_limit

    last = states[-1]
    assert last.converged
    x = last.u if last.a else last.y
    if B == 0:
        assert (last.b, last.y, last.n) == (A, 1, 1)
    else:
        assert abs(x) <= excess * B if excess else abs(x) < B
        assert -A < pm.finish(last, A, B)[2] <= 1


def assert_sizes_hold_for(design, operands):
    for A, B in product(operands, repeat=2):
        if (A | B) & 1:
            assert_sizes_hold(design, A, B)


@every_pair
@pytest.mark.parametrize("width", [8, 15])
def test_edge_operands_stay_within_their_sizes(even, odd, width):
    top = 2**width
    edges = (0, 1, 2, 3, top // 3, top // 2 - 1, top // 2, top // 2 + 1, top - 3, top - 2, top - 1)
    assert_sizes_hold_for(Design(width=width, even=even, odd=odd), edges)


@pytest.mark.slow
@every_pair
def test_many_operands_stay_within_their_sizes(even, odd):
    assert_sizes_hold_for(Design(width=8, even=even, odd=odd), [*range(48), *range(208, 256)])


def test_a_false_bound_fails_the_command_but_the_other_checks_run(monkeypatch, capsys):
    monkeypatch.setattr(bounds, "BOUNDS", {**bounds.BOUNDS, (4, 4): bounds.Budget(170, 256)})
    assert main(["iterations-4-4", "published"]) == 1
    lines = capsys.readouterr().out.splitlines()
    assert [line.split()[:2] for line in lines] == [
        ["FAILED", "iterations-4-4:"],
        ["ok", "published:"],
    ]


def test_the_command_refuses_an_unknown_name(capsys):
    with pytest.raises(SystemExit) as stop:
        main(["published", "nonsense"])
    assert stop.value.code == 2
    assert "'nonsense'" in capsys.readouterr().err


def test_the_manuals_command_prints_what_it_shows(capsys):
    ((arguments, output),) = re.findall(
        r"^\$ .*xgcd\.formal\.bounds (.*)\n([^`]*)", MANUAL, re.MULTILINE
    )
    assert main(shlex.split(arguments)) == 0
    assert capsys.readouterr().out == output


@bounded_pair
def test_the_manuals_table_gives_the_bound(even, odd):
    budget = bounds.BOUNDS[even, odd]
    counts = " | ".join(str(budget.iterations(bits)) for bits in (255, 1024, 4096))
    row = f"| ({even}, {odd}) | {budget.cost} | {budget.slack} | {256 / budget.cost:.3f} | {counts}"
    assert row.replace("-", "−") in MANUAL
