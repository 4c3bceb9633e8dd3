"""Work that takes too many cycles for cocotb, through the compiled harness and the same oracle."""

from dataclasses import replace
from itertools import product
from random import Random

import pytest

from xgcd.model import MAX_WIDTH, Design, Request
from xgcd.model.stimulus.requests import Requests
from xgcd.tb.lib.bulk import check_all
from xgcd.tb.lib.marks import short_name, slow
from xgcd.tb.sict.operands import hard_pairs

INVERTER = Design(engine="sict", width=255, inverse_only=True)
FULL = Design(engine="sict", width=255)
SLOW = [FULL, *(replace(d, width=w) for w in (256, 521, MAX_WIDTH) for d in (INVERTER, FULL))]


@pytest.mark.parametrize("design", [INVERTER, *map(slow, SLOW)], ids=short_name)
def test_wide_cores(design):
    requests = Requests(design, Random(design.width), jobs=max(1, 4096 // design.width)).mixed()
    for (a, b), form in product(hard_pairs(design.width), {False, design.has_montgomery}):
        requests += [Request(a, b, montgomery=form), Request(b, a, montgomery=form)]
    check_all(design, requests)
