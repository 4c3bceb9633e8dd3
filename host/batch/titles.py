"""Which lines above a file's header are titles, and which are records that must not be lost."""

import re

from ...model.moduli import NAME_PATTERN
from ...model.poly import RINGS

#: How many lines of text may come before the header or the first object, and their length.
MAX_TITLE_LINES, MAX_TITLE_LENGTH = 20, 1000

# How a number, a polynomial or a ring starts, even a damaged one.
_VALUE = re.compile(
    rf"""[-+−\u2013='"(\[{{\s]*([0-9]|h?[0-9a-f]+\b|x(bar)?\b|{NAME_PATTERN}|{"|".join(RINGS)})"""
)
# Three letters that are neither hex digits nor part of a name make a cell prose.
_PROSE = re.compile(r"(?<![\w'])(?![a-f]+\b|xbar\b)[^\W\d_]{3,}\b")
_NAME = re.compile("|".join([NAME_PATTERN, *RINGS]))
_DATE = re.compile(r"\b[0-9]{1,4}([-/.])[0-9]{1,2}\1[0-9]{1,4}(t[0-9:.]+z?\b|\b)( [0-9:]+\b)?")


def is_title(text: str, delimiters: str) -> bool:
    """Whether ``text`` is a comment, or has no cell that could be one of a record's values."""
    if len(text) > MAX_TITLE_LENGTH:
        return False
    if text.startswith("# "):
        return True
    text = text.lower()
    if re.search(r'"\s*:', text):  # The key of a damaged JSON object.
        return False
    cells = re.split(f"[{re.escape(delimiters.replace(' ', ''))}]", _DATE.sub("date", text))
    return not any(_VALUE.match(cell) and not _PROSE.search(_NAME.sub("", cell)) for cell in cells)
