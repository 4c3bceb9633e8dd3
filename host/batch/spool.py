"""A batch: the jobs of a file, all read and checked before the first one runs."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import IO

from ..errors import InputError

Row = tuple[int, ...]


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
