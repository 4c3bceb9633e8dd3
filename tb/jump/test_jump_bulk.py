"""Work that takes too many cycles for cocotb, through the compiled harness and the same oracle."""

from dataclasses import replace
from random import Random
from statistics import mean

import pytest

from xgcd.model import MAX_WIDTH, PRESETS, Design, Request, jump
from xgcd.model.engines.jump import MAX_STEPS
from xgcd.model.stimulus.requests import Requests
from xgcd.rtl import make_engine
from xgcd.tb.lib.bulk import check_all, check_every_request
from xgcd.tb.lib.marks import short_name

WIDE = [
    Design(engine="jump", width=521, steps=5, with_scale=True, with_step_count=True),
    Design(engine="jump", width=256, steps=8, inverse_only=True, with_raw_state=True),
    Design(engine="jump", width=MAX_WIDTH, steps=2, carry_spacing=32),
]


@pytest.mark.slow
@pytest.mark.parametrize("design", WIDE, ids=short_name)
def test_wide_cores(design):
    check_all(design, Requests(design, Random(1), jobs=max(1, 8192 // design.width)).mixed())


@pytest.mark.slow
def test_1024_bits_take_under_570_cycles_on_average():
    design, random = PRESETS["xgcd1024"], Random(1)
    requests = [Request(random.getrandbits(1024), random.getrandbits(1024) | 1) for _ in range(100)]
    assert mean(check_all(design, requests)) < 570


def test_a_loop_that_stops_just_as_it_converges():
    # Spare iterations would smooth the borrows out of row f, and hide a reducer that needs that.
    design = Design(
        engine="jump", width=24, steps=2, carry_spacing=3, constant_time=True, with_step_count=True
    )
    requests = []
    for request in Requests(design, Random(1), jobs=100).structured():
        states = enumerate(jump.trace(request.a, request.b, design.steps))
        needed = next(count for count, state in states if state.g == 0)
        requests += [replace(request, iterations=max(count, 1)) for count in (needed - 1, needed)]
    check_all(design, requests)


@pytest.mark.slow
def test_the_largest_step_count():
    design = Design(engine="jump", width=8, steps=1, with_step_count=True, with_raw_state=True)
    request = Request(200, 251, iterations=2**16 - 1)
    cycles = check_all(design, [request, replace(request, a=0)])
    assert cycles == [make_engine(design).max_cycles] * 2


@pytest.mark.slow
@pytest.mark.parametrize("steps", range(1, MAX_STEPS + 1))
def test_all_operands_at_8_bits(steps):
    small = {"constant_time": True, "inverse_only": True} if steps % 2 else {}
    design = Design(engine="jump", width=8, steps=steps, carry_spacing=1 + steps % 3, **small)
    check_every_request(design)
