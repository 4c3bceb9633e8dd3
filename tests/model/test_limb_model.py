"""The limb engine's model against GMP, and its options."""

from itertools import product
from random import Random

import gmpy2
import pytest

from xgcd.model import PRESETS, Design, DesignError, Request, Status
from xgcd.model.limb import core, schedule
from xgcd.model.stimulus.requests import Requests
from xgcd.tb.limb.operands import corner, corner_requests

PRESET = PRESETS["limb4096"]


def check(design, request):
    result, a, m = design.model(request), request.a, request.b
    if gmpy2.gcd(a, m) == 1:
        assert (result.status, result.x) == (Status.OK, gmpy2.invert(a, m) * request.scale % m)
    else:
        assert (result.status, result.x) == (Status.NO_INVERSE, 0)


def test_every_small_request():
    for m, a in product(range(1, 32, 2), range(32)):
        for scale in range(m + 1):
            check(PRESET, Request(a, m, operand_bits=5, scale=scale))


@pytest.mark.parametrize("width", [16, 17, 255, 1024])
def test_hard_operands(width):
    design = Design(engine="limb", width=width, with_scale=True)
    requests = Requests(design, Random(width), jobs=8)
    for request in requests.structured() + requests.narrow():
        check(design, request)
    assert {design.model(request).status for request in requests.bad()} == {Status.BAD_OPERANDS}


def test_closing_reduces_any_d_within_the_bound():
    for f, d in product((1, -1), range(-13, 14)):
        low, high = core.close(core.LimbState(f=f, g=0, d=d, e=0, eta=0), m=7)
        assert (high if low < 0 else low) == f * d % 7


def test_the_benches_reach_each_way_of_closing_that_a_job_is_known_to_take():
    corners = {corner(PRESET, request) for request in corner_requests(PRESET, Random(1))}
    assert {times for _, times, _ in corners} == {-1, 0, 1}
    assert {(True, 0, True), (False, 0, True)} <= corners, "d = 0, with each sign of f"


def test_the_multipliers_are_the_most_that_can_be_used():
    given = (4, 7, 8, 12, 21, 22, 28, 72, 156)
    used = [Design(engine="limb", width=64, multipliers=count).multipliers for count in given]
    assert used == [4, 4, 8, 12, 12, 22, 22, 42, 82]
    with pytest.raises(DesignError, match="multipliers must be from 4 to"):
        Design(engine="limb", width=64, multipliers=3)


@pytest.mark.parametrize("multipliers", schedule.ARRANGEMENTS)
def test_a_wider_job_is_never_quicker(multipliers):
    design = Design(engine="limb", width=4096, multipliers=multipliers)
    cycles = [schedule.cycles(design, design.worst_case(bits), bits) for bits in range(1, 4097)]
    assert cycles == sorted(cycles)
