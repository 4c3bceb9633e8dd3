"""Decimals that a spreadsheet or a JSON writer has rounded, and then written out in full.

Any one such number could also be exact. So each test gives *odds*: one in how many exact numbers
of that length would look the same. Odds of 0 mean that the number was not rounded in that way.
"""

import math
import re
from decimal import Decimal

from ...model.notation.integers import abridge
from ..errors import InputError

_SPREADSHEET_DIGITS, _DOUBLE_DIGITS = 15, 17
# With fewer digits than this before its zeros, a number such as 10^30 is taken to be meant.
_LEAST_ROUNDED_DIGITS = 12
_LONG_DECIMAL = re.compile(rf"(?<![\w'])[1-9][0-9]{{{_SPREADSHEET_DIGITS},}}(?!\w)")

# Scripts pass random numbers as arguments, and one at a time, so those need longer odds.
_ARGUMENT_ODDS = 10**4
# No chance explains these, even among any number of exact rows.
_CERTAIN_ODDS = 10**12


def _spreadsheet_odds(digits: str) -> int:
    """A spreadsheet keeps 15 digits, and writes zeros for the others."""
    lost = digits[_SPREADSHEET_DIGITS:]
    return 0 if lost.strip("0") else int(10 ** len(lost))


def _double_odds(digits: str) -> int:
    """JavaScript and jq write the fewest digits that name a double, and then zeros."""
    if digits[_DOUBLE_DIGITS:].strip("0"):
        return 0
    double = float(digits)
    return max(1, int(math.ulp(double))) if Decimal(repr(double)) == Decimal(digits) else 0


# Each test, and the odds at which it refuses a column. Half of all 54-bit numbers are doubles.
_TESTS = {_spreadsheet_odds: 10, _double_odds: 100}


def _is_round(digits: str) -> bool:
    return len(digits.rstrip("0")) < _LEAST_ROUNDED_DIGITS


def check_argument(name: str, text: str) -> None:
    """Refuse a command's argument if a decimal in its ``text`` looks rounded."""
    for digits in _LONG_DECIMAL.findall(text):
        if not _is_round(digits) and any(test(digits) >= _ARGUMENT_ODDS for test in _TESTS):
            raise InputError(
                f"{name} = {abridge(digits)} looks rounded by a spreadsheet or a JSON writer: "
                "give every digit, or if it is exact, put a _ between two of them"
            )


class DecimalColumn:
    """The long decimals of one column of a file."""

    def __init__(self) -> None:
        self._odds = dict.fromkeys(_TESTS, 1)
        self._first: tuple[int, str] | None = None
        self._certain: tuple[int, str] | None = None

    def add(self, text: str, line: int) -> None:
        """Take note of a cell. One that is anything but a plain, long decimal tells nothing."""
        digits = text.strip().lstrip("+-\N{MINUS SIGN}")
        if not _LONG_DECIMAL.fullmatch(digits) or _is_round(digits):
            return
        for test in _TESTS:
            odds = test(digits)
            self._odds[test] = min(self._odds[test] * odds, _CERTAIN_ODDS)
            if odds > 1:
                self._first = self._first or (line, digits)
            if odds >= _CERTAIN_ODDS:
                self._certain = self._certain or (line, digits)

    @property
    def rounded(self) -> tuple[int, str] | None:
        """The line and digits of a rounded number, if all look so or that one is beyond doubt."""
        all_rounded = any(self._odds[test] >= odds for test, odds in _TESTS.items())
        return self._first if all_rounded else self._certain
