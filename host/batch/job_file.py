"""A file of jobs, in which nothing that would change an answer may pass unnoticed."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeVar

from ...model.notation.integers import abridge
from ..errors import InputError
from ..notation.cells import JsonNumber
from ..notation.numbers import quote
from ..notation.rounding import DecimalColumn
from .records import RecordFile

# The columns that would change the answer to any kind of job, and what to do in their place.
_NOTATION_COLUMNS = {
    **dict.fromkeys(("hex", "base", "radix", "format", "notation"), "mark hex with 0x or --hex"),
    **dict.fromkeys(("endian", "endianness", "byte_order"), "write the highest digit first"),
    "options": "give the options on the command line",
}

_T = TypeVar("_T")


class JobFile(RecordFile):
    """Refuses rounded numbers, and the columns in ``unread``, which says what to do instead."""

    def __init__(
        self,
        path: str,
        columns: Sequence[str],
        optional: Sequence[str] = (),
        *,
        unread: Mapping[str, str],
        hexadecimal: bool,
    ) -> None:
        super().__init__(path, columns, optional)
        self._unread = {
            _letters(name): way for name, way in {**_NOTATION_COLUMNS, **unread}.items()
        }
        self._hexadecimal = hexadecimal

    def read(self, parse: Callable[[list[object]], _T]) -> Iterator[_T]:
        """As for any records. A rounded column is refused after the last of them."""
        decimals: dict[str, DecimalColumn] = defaultdict(DecimalColumn)

        def noting(cells: list[object]) -> _T:
            parsed = parse(cells)
            for name, cell in zip(self.columns, cells, strict=False):
                for text in self._unquoted(cell):
                    if not self._hexadecimal:
                        decimals[name].add(text, self.line)
                    elif self.is_json and len(text.lstrip("-")) > 1:
                        raise InputError(
                            f"{name} = {abridge(text)} is a JSON number, which is decimal: "
                            "with --hex, write hex digits in quotes"
                        )
            return parsed

        yield from super().read(noting)
        for name, column in decimals.items():
            if column.rounded:
                line, digits = column.rounded
                culprit = "a JSON writer" if self.is_json else "a spreadsheet"
                exact = "in quotes" if self.is_json else 'as ="123"'
                raise self.refusal(
                    line,
                    f"{name} = {abridge(digits)} looks rounded by {culprit}: "
                    f"write the exact number in 0x hex, or {exact}",
                )

    def _unquoted(self, cell: object) -> list[str]:
        """What the file's writer may have held as a number, and not as text."""
        kind = JsonNumber if self.is_json else str
        parts = cell if isinstance(cell, list) else [cell]
        return [part for part in parts if isinstance(part, kind)]

    def check_names(self, names: Sequence[str]) -> None:
        """Refuse a column that asks for something that only the command line can."""
        # Beside these, the iterations are what an earlier run took.
        is_record = not {"cycles", "even", "odd"}.isdisjoint(names)
        for name in names:
            way = self._unread.get(_letters(name))
            if way and not (name == "iterations" and is_record):
                raise InputError(
                    f"{quote(name)} would change the answer, and is not read from a file: "
                    f"remove or rename it, and {way}"
                )

    def check_repeated_header(self, names: Sequence[str]) -> None:
        """Refuse ``a,b`` where it could also be ten and eleven."""
        if self._hexadecimal and all(re.fullmatch("[a-f]*", name) for name in names):
            raise InputError("this is the header again, or a job in hex: remove it, or write 0x")


def _letters(name: str) -> str:
    """``operand_bits``, ``Operand bits (N)`` and the port ``request_operand_bits`` are one name."""
    return re.sub(r"^request[-_. ]|[(\[].*|[-_ ]", "", name)
