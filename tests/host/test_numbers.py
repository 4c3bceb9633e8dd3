"""Reading and writing integers."""

import random
import sys
from collections.abc import Iterator

import gmpy2
import pytest

from xgcd.host.errors import InputError
from xgcd.host.notation.numbers import decimal, parse_integer
from xgcd.model.notation.integers import MAX_BITS


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0", 0),
        ("-0", 0),
        ("+12", 12),
        (" 12\t", 12),
        ("-1_000", -1000),
        ("\N{MINUS SIGN}5", -5),
        ("0xff", 255),
        ("-0X_F_f", -255),
        ("0x1e5", 0x1E5),
        ("p25519", 2**255 - 19),
        ("-P521", 1 - 2**521),
        ("0xFFFFFFFF 00000001", 0xFFFFFFFF_00000001),
        ("00:c5:3b", 0xC53B),
        ("00:C5:\n    3B", 0xC53B),  # OpenSSL breaks its lines after a colon.
        ("16'hc53b", 0xC53B),
        ("16 'H C5_3B", 0xC53B),
        ("'hc53b", 0xC53B),
        ("8'd010", 10),
        ("4'b1010", 10),
        ("6'o17", 15),
        ("8'sh7f", 127),
        ("8'shff", -1),
        ("-8'sd5", -5),
        ("2^255-19", 2**255 - 19),
        ("2**255 - 19", 2**255 - 19),
        ("2²⁵⁵ − 19", 2**255 - 19),
        ("2^255 \N{EN DASH} 19", 2**255 - 19),
        ("2^{255}-19", 2**255 - 19),
        ("(1 << 255) - 19", 2**255 - 19),
        ("3<<4", 48),
        ("-2^2", -4),
        ("2^3^2", 512),
        ("10 - 3 - 2", 5),
        ("1+2*3^2", 19),
        ("(61-1)·(53-1)", 3120),
        ("2^256-0x1000003D1", 2**256 - 2**32 - 977),
        ("P-521-2", 2**521 - 3),
        ("p25519 order - 2^252", 27742317777372353535851937790883648493),
        pytest.param("2^8192-1", 2**8192 - 1, id="the greatest"),
        ("1^(2^8000)", 1),
    ],
)
def test_spellings(text: str, value: int) -> None:
    assert parse_integer(text) == value


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("010001", 65537),
        ("-C53b", -0xC53B),
        ("0b11", 0xB11),
        ("1e5", 0x1E5),
        ("0x10", 16),
        ("01ff ffffffff 00000001", 0x1FF_FFFFFFFF_00000001),
        ("8'd10", 10),
        ("p25519", 2**255 - 19),
        ("2^255-19", 2**255 - 19),
        ("(1<<255)-19", 2**255 - 19),
        ("p25519-2", 2**255 - 21),
    ],
)
def test_spellings_in_hex(text, value):
    assert parse_integer(text, hexadecimal=True) == value


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1E+76", "scientific notation"),  # not 0x1e + 0x76
        ("p256-10", "may be decimal or hex"),
        ("ed448", "both hex and a curve's name"),
        ("1 000", "digit grouping"),
        ("c53g", "not a decimal or 0x hex"),
    ],
)
def test_refusals_in_hex(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_integer(text, hexadecimal=True)


def test_expressions_agree_with_python():
    rng = random.Random(2)

    def expression(depth):
        if not depth:
            return str(rng.randrange(100))
        parts = [expression(rng.randrange(depth)) for _ in range(2)]
        return rng.choice(("{} + {}", "{} - {}", "{}*{}", "(-{})^2*{}", "{}*({})")).format(*parts)

    for text in (expression(4) for _ in range(300)):
        assert parse_integer(text) == eval(text.replace("^", "**")), text


@pytest.mark.parametrize(
    ("cause", "texts"),
    [
        ("may have rounded it", ["1.2E+76", "1,2E+76", "-1e+21", "1.0e5", "1E76"]),
        ("decimal point or digit grouping", ["12.0", "1,000", "1.000.000", "1 000", "1'000"]),
        ("not a decimal or 0x hex", ["", "0x", "0x-1", "ff", "p257", "8'hxz", "'d12"]),
        ("may be binary or hex", ["0b1", "-0b1011_0001"]),
        ("leading zero", ["010001", "-07", "00", "0_1", "2^010"]),
        ("mark hex with 0x or --hex", ["c53b", "010001", "1e5"]),
        ("two digits for each", ["00:c5:", "0:c5", "c53b:00", "9:30"]),
        ("Verilog would cut it", ["8'h100", "1'd2", "8'sh1ff"]),
        ("a digit that base", ["8'b12", "8'd1f", "8'o8"]),
        ("a date or a range", ["2024-12-15", "1-4"]),
        ("negative number", ["(46)"]),
        ("not a whole expression", ["-", "--1", "-+1", "2^", "(2^3", "2^3)", "2(3)", "2^-1"]),
        ("negative power", ["2^(-1)"]),
        ("mixes <<", ["1<<255-19", "1+1<<3", "1<<2<<3"]),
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
    assert parse_integer("0x" + "0" * 10_000 + "12") == 0x12


@pytest.mark.parametrize(
    "text",
    [
        *(hex(2**MAX_BITS), gmpy2.mpz(-(2**MAX_BITS)).digits(), "1" + "0" * 1_000_000),
        *("2^8192", "3^5200", "999999999'h" + "f" * 2049),
        # No machine could work these out first, and refuse them afterwards.
        *("9^9^9^9", "1<<(2^99)", "2^(2^99)*0", "(2^8000*2^8000)^8000"),
    ],
    ids=lambda text: text[:20],
)
def test_too_long_a_number_gets_a_short_message(text: str) -> None:
    with pytest.raises(InputError, match="has more than 8192 bits") as refusal:
        parse_integer(text)
    assert len(str(refusal.value)) < 100


def test_a_long_or_deep_expression_is_refused():
    assert parse_integer("(" * 62 + "1+1" + ")" * 62) == 2
    with pytest.raises(InputError, match="more than 128 numbers and signs"):
        parse_integer("(" * 5000 + "1+1" + ")" * 5000)
