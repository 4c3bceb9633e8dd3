"""Work that takes too many cycles for cocotb, through the compiled harness and the same oracle."""

from dataclasses import replace
from itertools import product
from random import Random

import pytest

from xgcd.model import MAX_WIDTH, Design, Request
from xgcd.model.stimulus.requests import Requests
from xgcd.tb.lib.bulk import check_all
from xgcd.tb.lib.marks import slow
from xgcd.tb.lib.names import short_name
from xgcd.tb.sict.operands import hard_pairs

INVERTER = Design(engine="sict", width=255, inverse_only=True)
FULL = Design(engine="sict", width=255)
SLOW = [FULL, *(replace(d, width=w) for w in (256, 521, MAX_WIDTH) for d in (INVERTER, FULL))]


def forms(design):
    return sorted({False, design.has_montgomery})


@pytest.mark.parametrize(
    "design",
    [INVERTER, *map(slow, SLOW)],
    ids=short_name,
)
def test_wide_cores(design):
    requests = Requests(design, Random(design.width), jobs=max(1, 4096 // design.width)).mixed()
    for (a, b), form in product(hard_pairs(design.width), forms(design)):
        requests += [Request(a, b, montgomery=form), Request(b, a, montgomery=form)]
    check_all(design, requests)


@pytest.mark.slow
@pytest.mark.parametrize("design", [replace(d, width=8) for d in (INVERTER, FULL)], ids=short_name)
def test_all_operands_at_8_bits(design):
    """All of them at full width. Then each narrower job, up to one bit too wide."""
    check_all(
        design,
        (
            Request(a, b, operand_bits=bits, montgomery=form)
            for bits in range(7)
            for a, b in product(range(2 ** (bits + 1 if bits else 8)), repeat=2)
            for form in forms(design)
        ),
    )
