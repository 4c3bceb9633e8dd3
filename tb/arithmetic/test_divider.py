# amaranth: UnusedElaboratable=no
"""The Newton–Raphson divider in Verilator, against Python's ``divmod``."""

from random import Random

import pytest

from xgcd.rtl.arithmetic import Divider
from xgcd.tb.arithmetic.numbers import awkward
from xgcd.tb.lib.units import open_unit

# With 14-bit digits, two rounds only just give the reciprocal its precision.
WIDTH, DIGIT_BITS = 40, 14


@pytest.fixture(scope="module")
def divider():
    with open_unit(Divider(WIDTH, digit_bits=DIGIT_BITS), max_cycles=1000) as unit:
        yield unit


def check(unit, dividend, divisor):
    quotient, remainder = divmod(dividend, divisor) if divisor else (0, 0)
    answer, cycles = unit.exchange({"dividend": dividend, "divisor": divisor})
    expected = {"quotient": quotient, "remainder": remainder, "by_zero": divisor == 0}
    assert answer == expected, (dividend, divisor)
    return cycles


def check_awkward(unit, width, count):
    random = Random(width)
    for _ in range(count):
        dividend, divisor = awkward(random, width), awkward(random, width)
        divisor = max(divisor, ~divisor)
        check(unit, dividend, divisor)
        # The hardest to round: a remainder near 0, a half, or the whole divisor.
        whole = int(dividend / divisor / 2) * divisor if divisor else 0
        offset = random.choice((0, divisor // 2)) + random.randint(-1, 1)
        check(unit, max(-(1 << width), min(whole + offset, (1 << width) - 1)), divisor)


def test_every_small_pair(divider):
    for dividend in range(-40, 40):
        for divisor in range(20):
            check(divider, dividend, divisor)


def test_every_reciprocal_on_the_longest_dividends(divider):
    for top in range(1 << DIGIT_BITS - 3, 1 << DIGIT_BITS - 2):
        # The bits that the reciprocal does not see are all ones, which is the worst.
        check(divider, -(1 << WIDTH) if top % 2 else (1 << WIDTH) - 1, (top << 8) | 0xFF)


def test_awkward_pairs(divider):
    check_awkward(divider, WIDTH, 1500)


def test_the_time_follows_the_quotient(divider):
    cycles = [check(divider, (1 << bits) - 1, 5) for bits in (3, 20, 40)]
    assert cycles == [115, 193, 271]


@pytest.mark.slow
@pytest.mark.parametrize(("width", "digit_bits"), [(1, 12), (65, 12), (128, 50), (600, 98)])
def test_other_sizes(width, digit_bits):
    with open_unit(Divider(width, digit_bits=digit_bits), max_cycles=5000) as unit:
        check_awkward(unit, width, 3000)


@pytest.mark.parametrize(
    ("width", "digit_bits", "cause"), [(0, 12, "at least 1 bit"), (64, 11, "12 bits, not 11")]
)
def test_bad_sizes_are_refused(width, digit_bits, cause):
    with pytest.raises(ValueError, match=cause):
        Divider(width, digit_bits=digit_bits)
