"""A batch: the jobs of a file, all read and checked before the first one runs."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from typing import IO

from ..errors import InputError
from ..notation.numbers import parse_integer
from .job_file import JobFile
from .records import as_text, unwrapped

Row = tuple[int, ...]

# The fields of a request, and the options of a run, that a row might seem to set.
_UNREAD = {
    **dict.fromkeys(
        ("scale", "scale_factor", "scaling", "multiplier", "numerator"),
        "give invert one --scale for all rows",
    ),
    **dict.fromkeys(
        ("montgomery", "montgomery_form", "mont"), "give invert --montgomery for all rows"
    ),
    "operand_bits": "give one --operand-bits for all rows",
    **dict.fromkeys(("mode", "constant_time"), "give one --mode for all rows"),
    **dict.fromkeys(("iterations", "step_count"), "set a step count from Python"),
}
# These too, where the answer depends on the job's width.
_WIDTHS = dict.fromkeys(("width", "bits", "preset"), "give one --operand-bits for all rows")


class Batch:
    """Rows that have been read and checked. They wait on disk, so any number of them fits."""

    def __init__(self, spool: IO[str], rows: Iterable[Row]) -> None:
        self._spool = spool
        self._count = 0
        for row in rows:
            spool.write(" ".join(map(hex, row)) + "\n")
            self._count += 1
        spool.flush()

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Row]:
        self._spool.seek(0)
        return (tuple(int(word, 16) for word in line.split()) for line in self._spool)


def open_batch(
    path: str,
    columns: Sequence[str],
    check: Callable[..., object] = lambda *row: None,
    *,
    hexadecimal: bool = False,
    montgomery: bool = False,
) -> AbstractContextManager[Batch]:
    """Read the integers in ``columns`` of the whole file at ``path`` (``-`` is standard input).

    ``check`` is called with each row's values, and may raise :class:`InputError` to refuse them.
    With ``hexadecimal``, bare digits are hex. With ``montgomery``, no row may name a width.

    Raises:
        InputError: The file cannot be read or a row is refused. It names the file and the line.
    """

    def parse(cells: list[object]) -> Row:
        row = tuple(_integer(*each, hexadecimal) for each in zip(columns, cells, strict=True))
        check(*row)
        return row

    unread = _UNREAD | _WIDTHS if montgomery else _UNREAD
    file = JobFile(path, columns, unread=unread, hexadecimal=hexadecimal)
    return spooled(file.read(parse))


@contextmanager
def spooled(rows: Iterable[Row]) -> Iterator[Batch]:
    """All of ``rows``, as a batch."""
    with ExitStack() as stack:
        try:
            spool = stack.enter_context(tempfile.TemporaryFile("w+", encoding="ascii"))
            batch = Batch(spool, rows)
        except OSError as error:
            with suppress(OSError):  # Closing tries to write the same rows again.
                stack.close()
            raise InputError(
                f"cannot keep the batch in a temporary file: {error.strerror}; "
                "TMPDIR chooses another folder"
            ) from None
        yield batch


def _integer(column: str, cell: object, hexadecimal: bool) -> int:
    text = unwrapped(as_text(column, cell))
    if not text:
        raise InputError(f"{column} is empty")
    try:
        return parse_integer(text, hexadecimal=hexadecimal)
    except InputError as error:
        raise InputError(f"{column} = {error}") from None
