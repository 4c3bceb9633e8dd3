"""A batch whose jobs are integers."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager

from ..errors import InputError
from ..notation.cells import as_text, unwrapped
from ..notation.numbers import parse_integer
from .job_file import JobFile
from .spool import Batch, Row, spooled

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


def _integer(column: str, cell: object, hexadecimal: bool) -> int:
    text = unwrapped(as_text(column, cell))
    if not text:
        raise InputError(f"{column} is empty")
    try:
        return parse_integer(text, hexadecimal=hexadecimal)
    except InputError as error:
        raise InputError(f"{column} = {error}") from None
