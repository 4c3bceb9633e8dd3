"""Records in JSON Lines or CSV, as editors, shells and spreadsheets save them.

The format is told from the content, not the name. Whatever could be read in two ways is refused,
with its line.
"""

import csv
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import TextIO, TypeVar

from ..errors import InputError
from ..notation.cells import JsonNumber
from ..notation.numbers import quote
from .titles import MAX_TITLE_LENGTH, MAX_TITLE_LINES, is_title

#: The longest line, in characters.
MAX_LINE = 1 << 20

_DELIMITERS = ",;\t| "
# A zero byte, or one that the decoder has escaped because it is not UTF-8.
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")
# Byte-order marks start a file, or each of several joined ones, and DOS tools end one with ^Z.
_INVISIBLE = re.compile("[\ufeff\u200b\x1a]")

_T = TypeVar("_T")


class RecordFile:
    """The cells of ``columns``, and then of ``optional`` or empty ones, in each record of a file.

    A cell is text, or any JSON value with :class:`JsonNumber` in it. With optional columns, a short
    row is refused: a lost cell would shift the others unnoticed.

    Attributes:
        line: Where a fault lies.
        is_json: Whether the records are JSON objects.
    """

    def __init__(self, path: str, columns: Sequence[str], optional: Sequence[str] = ()) -> None:
        self._path, self.columns, self.optional = path, columns, optional
        self._name = "standard input" if path == "-" else path
        self.line = 1
        self.is_json = False

    def read(self, parse: Callable[[list[object]], _T]) -> Iterator[_T]:
        """``parse`` of each record's cells. The path ``-`` is standard input.

        Raises:
            InputError: The file cannot be read, or it or ``parse`` refuses a record. The message
                names the file and the line.
        """
        is_file = self._path != "-"
        try:
            source = self._path if is_file else sys.stdin.fileno()
            with open(source, encoding="utf-8", errors="surrogateescape", closefd=is_file) as file:
                yield from map(parse, self._records(file))
        except OSError as error:
            raise InputError(f"cannot read {self._name}: {error.strerror}") from None
        except InputError as error:
            raise self.refusal(self.line, str(error)) from None

    def refusal(self, line: int, cause: str) -> InputError:
        """The error for a fault in that line."""
        return InputError(f"{self._name}, line {line}: {cause}")

    def check_names(self, names: Sequence[str]) -> None:
        """A subclass may refuse the names of a header or an object here. They are in lower case."""

    def check_repeated_header(self, names: Sequence[str]) -> None:
        """The same for a header that comes again, as in joined files, before it is passed over."""

    def _records(self, file: TextIO) -> Iterator[list[object]]:
        lines = self._lines(file)
        delimiters = _DELIMITERS
        titles: list[tuple[int, str]] = []
        for line in lines:
            text = line.strip()
            if text.startswith("{"):
                return self._objects(chain([line], lines))
            if re.match(r"\[\s*(\{|$)", text):
                raise InputError("this is a JSON array: write one object on each line instead")
            if declared := re.fullmatch(r'"?sep=(.)[",;\s]*', line, re.IGNORECASE):
                delimiters = declared[1] + _DELIMITERS
            elif header := self._header(line, delimiters):
                return self._table(lines, *header)
            elif text.strip(_DELIMITERS + '"'):
                titles.append((self.line, text))
                if len(titles) > MAX_TITLE_LINES or not is_title(text, delimiters):
                    break
        if not titles:
            return iter(())
        raise self._no_header(titles)

    def _no_header(self, titles: Sequence[tuple[int, str]]) -> InputError:
        """The first line may be a header with a wrong name, and the last is where hope ended."""
        (self.line, first), (end, last) = titles[0], titles[-1]
        if len(last) > MAX_TITLE_LENGTH:
            advice = f"line {end} is over the {MAX_TITLE_LENGTH} characters that a title may have"
        else:
            advice = f"name those columns above line {end}, or start a title with '# '"
        return InputError(
            f"expected a CSV header or a JSON object with {' and '.join(self.columns)}, "
            f"not {quote(first)}: {advice}"
        )

    def _lines(self, file: TextIO) -> Iterator[str]:
        for self.line, line in enumerate(iter(lambda: file.readline(MAX_LINE + 1), ""), 1):
            if _NOT_TEXT.search(line):
                raise InputError(
                    'this is not UTF-8 text: save the file as UTF-8, or a sheet as "CSV UTF-8"'
                )
            if len(line) > MAX_LINE:
                raise InputError(f"the line has more than {MAX_LINE} characters")
            yield line if line.isascii() and "\x1a" not in line else _INVISIBLE.sub("", line)

    def _header(self, line: str, delimiters: str) -> tuple[str, list[str]] | None:
        """The delimiter and the column names, if ``line`` names every wanted column."""
        for delimiter in delimiters:
            try:
                names = _names(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)))
            except (csv.Error, ValueError):
                continue
            # Split at spaces, a title such as "Values of a and b" would pass for a header.
            exact = delimiter != " " or set(names) <= {"", *self.columns, *self.optional}
            if exact and set(self.columns) <= set(names):
                return delimiter, names
        return None

    def _table(
        self, lines: Iterator[str], delimiter: str, names: list[str]
    ) -> Iterator[list[object]]:
        places = self._places(names)
        named = max(place for place, name in enumerate(names) if name) + 1
        # One cell may hold all of a polynomial's coefficients.
        csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
        table = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        start = self.line + 1
        try:
            for cells in table:
                if _names(cells) == names:
                    self.check_repeated_header(names)
                elif "".join(cells).strip():
                    # An unquoted 1,000 would otherwise be read as two operands.
                    short = self.optional and len(cells) < named
                    if short or "".join(cells[named:]).strip():
                        raise InputError(
                            f"the row has {len(cells)} cells, but the header names "
                            f"{'' if short else 'only '}{named}: give each column one cell, "
                            f"in quotes if it has {delimiter!r} in it"
                        )
                    yield [cells[place] if place < len(cells) else "" for place in places]
                start = self.line + 1
        except csv.Error as error:
            self.line = start
            raise InputError(f"not valid CSV ({error}): check the quotes") from None

    def _objects(self, lines: Iterator[str]) -> Iterator[list[object]]:
        self.is_json = True
        # Objects become tuples, which keep every key.
        decoder = json.JSONDecoder(
            parse_int=JsonNumber,
            parse_float=JsonNumber,
            parse_constant=JsonNumber,
            object_pairs_hook=tuple,
        )
        for line in filter(None, map(str.strip, lines)):
            try:
                pairs = decoder.decode(line.removesuffix(","))
            except json.JSONDecodeError as error:
                raise InputError(
                    f"expected one JSON object on each line ({error.msg}: column {error.colno})"
                ) from None
            except RecursionError:
                raise InputError("the JSON is nested too deeply") from None
            if not isinstance(pairs, tuple):
                raise InputError(f"expected a JSON object, not {quote(line)}")
            places = self._places(_names(key for key, _ in pairs))
            yield [pairs[place][1] if place < len(pairs) else "" for place in places]

    def _places(self, names: list[str]) -> list[int]:
        """Where each wanted column is. One that is optional and absent is past any row's end."""
        wanted = (*self.columns, *self.optional)
        for column in wanted:
            if column not in names and column not in self.optional:
                raise InputError(f"{column} is missing")
            if names.count(column) > 1:
                raise InputError(f"{column} is given more than once")
        self.check_names(names)
        return [names.index(column) if column in names else MAX_LINE for column in wanted]


def _names(cells: Iterable[str]) -> list[str]:
    return [cell.strip().lower() for cell in cells]
