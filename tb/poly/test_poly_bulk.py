"""Many jobs through the polynomial engine in Verilator, against FLINT."""

from itertools import product
from random import Random

import pytest

from xgcd.host.poly_simulator import open_poly_simulator
from xgcd.model import PRESETS, Design, Status
from xgcd.model.poly import Ring, schedule
from xgcd.tb.lib.marks import slow
from xgcd.tb.poly.jobs import expected, operands


def check(design, jobs):
    """Returns the statuses that came up."""
    ring, cycles, seen = Ring.parse(design.ring), schedule.cycles(design), set()
    with open_poly_simulator(design, backend="verilator") as core:
        for operand in jobs:
            run = core.run(operand)
            answer = run.result.status, list(run.result.coefficients)
            assert (answer, run.cycles) == (expected(ring, operand), cycles), operand
            seen.add(run.result.status)
    return seen


@pytest.mark.parametrize(
    ("ring", "lanes"),
    [
        ("2:x^12+1", 1),  # Repeated factors.
        ("3:x^6-x^2", 5),  # x divides the modulus.
        ("5:x^4+x^3+2x^2+2", 8),  # One word holds a whole row.
        slow("2:x^15+1", 30),
        slow("2:x^14", 4),
        slow("3:x^8-1", 16),
        slow("3:x^2+1", 4),
        slow("7:x^5-x", 2),
        slow("251:x^2-1", 1),
    ],
)
def test_every_request(ring, lanes):
    parsed = Ring.parse(ring)
    jobs = product(range(1 << parsed.bits), repeat=parsed.degree)
    seen = check(Design(engine="poly", ring=ring, lanes=lanes), jobs)
    assert Status.OK in seen and Status.NO_INVERSE in seen


@pytest.mark.parametrize(
    ("ring", "lanes"),
    [
        ("4591:x^47-x-1", 3),  # Steps of more words than the shortest, with a gap.
        # Where the rows and the operand end within a word.
        *(slow("3:x^24-x-1", lanes) for lanes in (2, 5, 8, 23, 24, 25, 47)),
        # The least and the largest prime of a width.
        *(slow(f"{q}:x^20-1", 2) for q in (17, 31, 257, 4099, 8191, 16411, 32749)),
    ],
)
def test_hard_operands(ring, lanes):
    design = Design(engine="poly", ring=ring, lanes=lanes)
    assert len(check(design, operands(Ring.parse(ring), Random(1), 100))) == 3


@pytest.mark.parametrize(
    ("ring", "lanes", "steps"),
    [
        ("2:x^65+1", 8, 4),  # The leading zeros make a row a word longer, and it has a gap.
        slow("3:x^41-x-1", 8, 4),
        slow("2:x^101+1", 24, 24),  # Each pass waits for the chain.
        # Each number of leading zeros, and where the rows and the operand end within a word.
        *(slow(f"2:x^{p}+1", 10, 5) for p in range(70, 80)),
    ],
)
def test_hard_operands_in_a_chain(ring, lanes, steps):
    design = Design(engine="poly", ring=ring, lanes=lanes, pass_steps=steps)
    seen = check(design, operands(Ring.parse(ring), Random(1), 100))
    assert seen >= {Status.OK, Status.NO_INVERSE}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ring", "lanes", "steps"), [("2:x^15+1", 4, 4), ("2:x^14", 6, 2), ("3:x^7-x", 3, 3)]
)
def test_every_request_in_a_chain(ring, lanes, steps):
    design, parsed = (
        Design(engine="poly", ring=ring, lanes=lanes, pass_steps=steps),
        Ring.parse(ring),
    )
    seen = check(design, product(range(1 << parsed.bits), repeat=parsed.degree))
    assert seen >= {Status.OK, Status.NO_INVERSE}


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name, design in PRESETS.items() if design.ring])
def test_presets(name):
    design = PRESETS[name]
    assert Status.OK in check(design, operands(Ring.parse(design.ring), Random(1), 2))


def test_the_presets_cycles():
    names = ("sntrup761-rq", "sntrup761-r3", "bike1", "bike1-fast")
    assert [schedule.cycles(PRESETS[name]) for name in names] == [28160, 1525, 88803, 29140]
