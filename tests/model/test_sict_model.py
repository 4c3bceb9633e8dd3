"""The short-iteration model: against GMP, against the paper's own formula, and within its bound."""

from itertools import islice, pairwise, product
from random import Random

import pytest

from xgcd.model import Design, Request, Status, sict
from xgcd.model.stimulus.requests import Requests
from xgcd.tb.lib.marks import slow
from xgcd.tb.lib.oracle import Oracle
from xgcd.tb.sict.operands import hard_pairs, slowest


def pairs(bits):
    """All operands that are not both even."""
    return [(a, b) for a, b in product(range(2**bits), repeat=2) if (a | b) % 2]


def paper_step(a, b):
    """Definition 1 of Jin and Miyaji, for a ≥ b."""
    if a % 2 and b % 2:
        pair = (a - b) // 2, b
    elif b % 2:
        pair = a // 2, a - b
    else:
        pair = b // 2, a - b
    return max(pair), min(pair)


def potential(state):
    """The manual's Φ."""
    halved, kept = state.halved.value, state.kept.value
    if halved >= kept:
        return (halved - kept) * kept
    return min(halved, kept - halved) * abs(kept - 2 * halved)


def earlier(halved, kept):
    """The values that one iteration turns into these."""
    yield kept + 2 * halved, kept
    if halved:
        yield from ((kept, kept + 2 * halved), (2 * halved, 2 * halved + kept))
    if 2 * halved > kept:
        yield 2 * halved, 2 * halved - kept


@pytest.mark.parametrize("inverse_only", [False, True])
@pytest.mark.parametrize("width", [8, 33, 255])
def test_results_are_gmps(width, inverse_only):
    design = Design(engine="sict", width=width, inverse_only=inverse_only)
    oracle, statuses = Oracle(design), set()
    requests = Requests(design, Random(width), jobs=2048 // width).mixed()
    for request in requests + [Request(a, b) for a, b in hard_pairs(width)]:
        result = sict.run(design, request)
        assert oracle.is_true(request, result), (request, result)
        assert result.iterations == 2 * min(request.operand_bits or width, width)
        statuses.add(result.status)
    assert statuses == set(Status) - {Status.NOT_CONVERGED}


def test_montgomery_form_uses_the_jobs_width():
    design = Design(engine="sict", width=16, inverse_only=True)
    assert sict.run(design, Request(3, 101, montgomery=True)).x * 3 % 101 == 2**16 % 101
    assert sict.run(design, Request(3, 101, operand_bits=7, montgomery=True)).x == 9


def test_the_values_are_the_papers_and_the_rows_keep_their_invariants():
    for a, b in pairs(5):
        paper = max(a, b), min(a, b)
        for halved, kept in islice(sict.trace(a, b), 12):
            assert (max(halved.value, kept.value), min(halved.value, kept.value)) == paper
            assert kept.value % 2
            for value, x, y in (halved, kept):
                assert value == a * x + b * y
                assert b == 0 or (abs(x) <= b and abs(y) < a + 2**5)
            paper = paper_step(*paper)


def test_two_even_operands_have_no_trace():
    with pytest.raises(ValueError, match="not 4 and 6"):
        next(sict.trace(4, 6))


def test_every_iteration_halves_the_potential():
    for a, b in [*pairs(7), *hard_pairs(255)]:
        assert 4 * potential(sict.start(a, b)) <= max(a, b) ** 2
        states = islice(sict.trace(a, b), 2 if max(a, b) < 2**7 else 510)
        for before, after in pairwise(states):
            assert 2 * potential(after) <= potential(before)
            assert potential(before) or after.halved.value == 0


@pytest.mark.parametrize("bits", [7, slow(9)])
def test_the_bound_holds_for_all_operands(bits):
    counts = {pair: sict.iterations(*pair) for pair in pairs(bits)}
    assert all(count <= a.bit_length() + b.bit_length() for (a, b), count in counts.items())
    assert max(counts.values()) == counts[slowest(bits)] == 2 * bits - 2


@pytest.mark.parametrize("bits", [5, 64, 255, 1024, 4096])
def test_the_bound_is_tight_to_two_iterations(bits):
    assert sict.iterations(*slowest(bits)) == 2 * bits - 2


def test_a_search_for_slow_operands_stays_within_the_bound():
    """Goes back from the end, keeping the smallest pairs that need each number of iterations."""
    beam = [(0, 1)]
    for count in range(1, 513):
        beam = sorted({pair for later in beam for pair in earlier(*later)}, key=max)[:100]
        assert all(count <= a.bit_length() + b.bit_length() for a, b in beam)
    assert sict.iterations(*beam[0]) == count
    assert min(max(pair).bit_length() for pair in beam) < 270
