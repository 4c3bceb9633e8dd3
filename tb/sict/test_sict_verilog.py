"""The generated text, and the latency that it promises. The oracle holds each job to that."""

import pytest

from xgcd.model import MAX_WIDTH, MIN_WIDTH, Design
from xgcd.rtl import make_engine, verilog
from xgcd.rtl.sict.serial import MAX_DIGITS, DigitFormat

INVERTER = Design(engine="sict", width=255, inverse_only=True)


@pytest.mark.parametrize("design", [INVERTER, Design(engine="sict", width=8)], ids=str)
def test_verilator_finds_nothing_to_warn_of(design, lint):
    lint(verilog(design))


def test_the_cycles_at_255_bits_are_those_of_the_manual_and_the_header():
    assert list(make_engine(INVERTER).cycles(510)) == [10281, 15381]
    assert list(make_engine(Design(engine="sict", width=255)).cycles(510)) == [10281]
    header = verilog(INVERTER).split("\nmodule ")[0]
    assert "always 20 * 510 + 81 = 10281." in header
    assert "request_montgomery adds 20 for each operand bit, making 15381." in header


@pytest.mark.parametrize("inverse_only", [False, True])
def test_a_ring_wastes_less_than_a_digit_at_any_width(inverse_only):
    for width in range(MIN_WIDTH, MAX_WIDTH + 1):
        number = DigitFormat.of(Design(engine="sict", width=width, inverse_only=inverse_only))
        assert 3 <= number.digits <= MAX_DIGITS
        assert 0 <= number.bits - (width + 3 - inverse_only) < number.digit_bits
