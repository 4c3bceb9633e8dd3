"""Output files, written whole or not at all."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..errors import InputError


@contextmanager
def whole_file(name: str | os.PathLike[str]) -> Iterator[Path]:
    """A draft to write in a ``with`` block. It becomes the file ``name`` if the block succeeds.

    A link is followed, a file keeps its permissions, and a pipe or device gets a copy.

    Raises:
        InputError: The file cannot be written. This is mostly known before the block starts.
    """
    name = os.fspath(name)
    with _refusing(name):
        if not name:
            raise InputError("cannot write a file with an empty name")
        given, target = Path(name), Path(os.path.realpath(name))
        if target.is_dir() or name.endswith(os.sep):
            raise OSError(errno.EISDIR, "it names a folder")
        if given.exists() and not os.access(given, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        is_device = given.exists() and not given.is_file()
        # Only a rename within one file system is all or nothing.
        folder = None if is_device else target.parent
        scratch = tempfile.TemporaryDirectory(prefix=".xgcd-", dir=folder)

    with scratch:
        draft = Path(scratch.name, "draft")
        yield draft
        with _refusing(name):
            if is_device:
                with draft.open("rb") as source, given.open("wb") as device:
                    shutil.copyfileobj(source, device)
            else:
                # A network's file system may not own up to a full disk any sooner.
                with draft.open("rb+") as written:
                    os.fsync(written.fileno())
                if target.exists():
                    shutil.copymode(target, draft)
                draft.replace(target)


@contextmanager
def writing(name: str | os.PathLike[str]) -> Iterator[Path]:
    """As :func:`whole_file`, for a block that only writes, so any ``OSError`` is the file's."""
    with whole_file(name) as draft, _refusing(os.fspath(name)):
        yield draft


def write_whole(name: str | os.PathLike[str], text: str) -> None:
    """Make ``text`` the file ``name``, in UTF-8. The errors are those of :func:`whole_file`."""
    with writing(name) as draft:
        draft.write_bytes(text.encode())


def check_writable(name: str | os.PathLike[str]) -> None:
    """Refuse a bad name before long work, without a draft that a kill would leave behind."""
    with suppress(InterruptedError), whole_file(name):
        raise InterruptedError  # A block that fails writes nothing.


def cannot_write(name: str, error: OSError) -> InputError:
    """The refusal for an ``error`` in writing the file ``name``, or its draft."""
    reason = "its folder does not exist" if error.errno == errno.ENOENT else error.strerror
    return InputError(f"cannot write {name}: {reason}")


@contextmanager
def _refusing(name: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise cannot_write(name, error) from None


@contextmanager
def made_folder(folder: Path) -> Iterator[None]:
    """Make ``folder`` if need be. If the block fails, those that were made for it go again."""
    created = [each for each in (folder, *folder.parents) if not os.path.lexists(each)]
    try:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            reason = "it is a file" if folder.is_file() else error.strerror
            raise InputError(f"cannot make the folder {folder}: {reason}") from None
        yield
    except BaseException:
        for each in created:
            with suppress(OSError):
                each.rmdir()
        raise
