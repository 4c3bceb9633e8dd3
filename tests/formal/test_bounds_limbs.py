"""The limb engine's bounds, against real runs and against false claims."""

from fractions import Fraction
from itertools import islice
from random import Random

import pytest

from xgcd.formal.bounds import NotProvedError, limbs
from xgcd.formal.bounds.search import divstep_hulls
from xgcd.formal.bounds.slow import slow_start
from xgcd.model import PRESETS, Request
from xgcd.model.limb import core
from xgcd.tb.lib.bulk import check_all
from xgcd.tb.limb.facts import iterations

PRESET = PRESETS["limb4096"]


def test_real_runs_keep_the_equations_and_the_proved_bound():
    random, largest = Random(1), Fraction(0)
    for _ in range(3000):
        m = random.getrandbits(random.randint(1, 48)) | 1
        a = random.getrandbits(random.randint(1, 8)) << random.randint(0, 40)
        scale = random.choice((m, m - 1, random.randint(0, m)))
        for state in islice(core.trace(a, m, scale), 9):
            assert (state.d * a - scale * state.f) % m == (state.e * a - scale * state.g) % m == 0
            largest = max(largest, Fraction(max(abs(state.d), abs(state.e)), m))
    assert 1 <= largest <= limbs.prove_limit(2)


def test_a_bound_that_is_too_small_is_refused(monkeypatch):
    with pytest.raises(NotProvedError, match="may reach"):
        limbs.prove_limit(Fraction(3, 2))
    monkeypatch.setattr(core, "multiple", lambda total, m: total * pow(m, -1, 2**16) % 2**16)
    monkeypatch.setattr(limbs, "_extent", limbs._extent.__wrapped__)
    with pytest.raises(NotProvedError):
        limbs.prove_limit(2)


@pytest.mark.slow
@pytest.mark.parametrize("bits", [48, 255, 256])
def test_the_slowest_operands_that_a_search_finds(bits):
    f, g = slow_start(divstep_hulls(), bits, beam=10)
    request = Request(g, f, operand_bits=bits)
    assert iterations(PRESET, request) == PRESET.worst_case(bits), "they need every pass"
    check_all(PRESET, [request])
