"""Reading and writing integers."""

import random
import sys
from collections.abc import Iterator

import gmpy2
import pytest

from xgcd.host.numbers import MAX_BITS, InputError, decimal, parse_integer


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0", 0),
        ("-0", 0),
        ("+12", 12),
        (" 12\t", 12),
        ("010", 10),
        ("-1_000", -1000),
        ("\N{MINUS SIGN}5", -5),
        ("0xff", 255),
        ("-0X_F_f", -255),
        ("0x1e5", 0x1E5),
        ("p25519", 2**255 - 19),
        ("-P521", 1 - 2**521),
    ],
)
def test_spellings(text: str, value: int) -> None:
    assert parse_integer(text) == value


@pytest.mark.parametrize(
    ("cause", "texts"),
    [
        ("may have rounded it", ["1.2E+76", "1,2E+76", "-1e+21", "1.0e5", "1E76"]),
        ("decimal point or digit grouping", ["12.0", "1,000", "1.000.000", "1 000", "1'000"]),
        ("not a decimal or 0x hex", ["", "-", "--1", "-+1", "0x", "0x-1", "ff", "0b1", "p257"]),
        ("not a decimal or 0x hex", ["_1", "1_", "1__0", "nan", "1\n2x"]),
        ("not a decimal or 0x hex", ["\N{FULLWIDTH DIGIT ONE}", "\N{ARABIC-INDIC DIGIT TWO}"]),
    ],
)
def test_refusals_name_the_text_and_the_cause(cause: str, texts: list[str]) -> None:
    for text in texts:
        with pytest.raises(InputError, match=cause) as refusal:
            parse_integer(text)
        assert repr(text) in str(refusal.value)


@pytest.fixture
def lowest_digit_limit() -> Iterator[None]:
    before = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(640)
    yield
    sys.set_int_max_str_digits(before)


@pytest.mark.usefixtures("lowest_digit_limit")
def test_long_decimals_ignore_pythons_digit_limit() -> None:
    rng = random.Random(1)
    for value in (2**MAX_BITS - 1, -(10**2400), *(rng.getrandbits(4096) for _ in range(20))):
        text = gmpy2.mpz(value).digits()
        assert parse_integer(text) == value
        assert decimal(value) == text


def test_leading_zeros_do_not_count_as_length() -> None:
    assert parse_integer("0" * 10_000 + "12") == 12


@pytest.mark.parametrize(
    "text",
    [hex(2**MAX_BITS), gmpy2.mpz(-(2**MAX_BITS)).digits(), "1" + "0" * 1_000_000],
    ids=["hex", "decimal", "huge"],
)
def test_too_long_a_number_gets_a_short_message(text: str) -> None:
    with pytest.raises(InputError, match="has more than 8192 bits") as refusal:
        parse_integer(text)
    assert len(str(refusal.value)) < 80
