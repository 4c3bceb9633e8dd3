"""The output folder. It may hold the user's files too, so it keeps a list of the flow's own."""

import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from ..errors import InputError

_LIST = ".xgcd-files"


class Folder:
    """See ``open_folder``. Names are relative to ``path``."""

    def __init__(self, path: Path, listing: TextIO) -> None:
        self.path = path
        self._listing = listing
        listing.seek(0)
        # A damaged list must not lead out of the folder.
        self._ours = {
            name
            for name in listing.read().split()
            if not {"", ".", ".."}.intersection(name.split("/"))
        }

    def check(self, name: str) -> None:
        """Raises :class:`InputError` if something has this name that the flow did not make."""
        if name not in self._ours and os.path.lexists(self.path / name):
            raise InputError(
                f"{self.path / name} is not from a build, and would be lost: choose another folder"
            )

    def claim(self, name: str) -> Path:
        """The place for a new file or folder. What the flow had there before is gone."""
        self.check(name)
        self.discard([name])
        self._ours.add(name)
        self._save()
        (self.path / name).parent.mkdir(exist_ok=True)
        return self.path / name

    def discard(self, names: Collection[str]) -> None:
        """Delete those of ``names`` that the flow made."""
        for name in self._ours.intersection(names):
            path = self.path / name
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)
            self._ours.remove(name)
        self._save()

    def clear(self, keep: Collection[str] = ()) -> None:
        """Delete all else that the flow made."""
        self.discard(self._ours.difference(keep))

    def release_unused(self) -> None:
        """Give up each name that has nothing under it, so that a user's file may safely take it."""
        self.discard([name for name in self._ours if not os.path.lexists(self.path / name)])

    def _save(self) -> None:
        self._listing.truncate(0)
        self._listing.writelines(f"{name}\n" for name in sorted(self._ours))
        self._listing.flush()


@contextmanager
def open_folder(name: str | os.PathLike[str], products: Collection[str]) -> Iterator[Folder]:
    """The folder ``name``, made if need be, for one build that may write ``products``.

    Raises:
        InputError: It cannot be written, is in use, or has a foreign file under a product's name.
    """
    from filelock import lock_descriptor  # slow to import, and only a build needs it

    if not os.fspath(name):
        raise InputError("the output folder needs a name")
    path = Path(name)
    try:
        path.mkdir(parents=True, exist_ok=True)
        listing = (path / _LIST).open("a+", encoding="utf-8", errors="replace")
    except OSError as error:
        reason = "it is a file" if path.is_file() else error.strerror
        raise InputError(f"cannot build in {name}: {reason}") from None

    try:
        with listing:
            if not lock_descriptor(listing.fileno(), blocking=False):
                raise InputError(f"cannot build in {name}: another build is running there")
            folder = Folder(path, listing)
            try:
                for product in products:
                    folder.check(product)
                yield folder
            finally:
                folder.release_unused()
                if not os.fstat(listing.fileno()).st_size:
                    with suppress(OSError):  # Windows deletes no file that is open.
                        (path / _LIST).unlink()
    except OSError as error:
        error.filename = error.filename or str(path)  # A failed write does not say where it was.
        raise
