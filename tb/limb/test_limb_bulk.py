"""Work that takes too many cycles for cocotb, through the compiled harness and the same oracle."""

from dataclasses import replace
from random import Random

import pytest

from xgcd.model import PRESETS
from xgcd.model.stimulus.requests import Requests
from xgcd.tb.lib.bulk import check_all
from xgcd.tb.lib.marks import slow
from xgcd.tb.limb.operands import corner_requests

PRESET = PRESETS["limb4096"]
#: For each number of multipliers, the cycles at 256, 2048 and 4096 bits.
CYCLES = {
    4: (2_530, 152_098, 606_242),
    8: (1_278, 76_062, 303_134),
    12: (648, 38_040, 151_576),
    22: (486, 19_034, 75_802),
    42: (517, 9_532, 37_916),
    82: (553, 4_782, 18_974),
}


def narrowed(design, bits, random, jobs):
    """The requests of a core of this many ``bits``, as narrow jobs."""
    requests = Requests(replace(design, width=bits), random, jobs)
    for request in requests.structured() + requests.bad_parity() + requests.bad_scale():
        yield replace(request, operand_bits=request.operand_bits or bits)


@pytest.mark.parametrize("multipliers", [n if n == 12 else slow(n) for n in CYCLES])
def test_the_widest_core_at_many_widths(multipliers):
    design, random = replace(PRESET, multipliers=multipliers), Random(multipliers)
    source = Requests(design, random, jobs=1)
    cycles = check_all(design, [source.one(bits) for bits in (256, 2048, 0)])
    assert tuple(cycles) == CYCLES[multipliers]

    requests = [*source.mixed(), *corner_requests(design, random)]
    requests += (source.one(bits) for bits in range(1, 300))
    for bits in (192, 208, 255, 256, 257, 521):
        requests += narrowed(design, bits, random, jobs=4)
    check_all(design, requests)
