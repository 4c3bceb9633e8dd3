"""Output files, written whole or not at all."""

import errno
import os
import shutil
from pathlib import Path

from .arguments import UsageError


def check_writable(name: str) -> None:
    """Refuse a file that could not be written, before any work is spent on its content."""
    path = Path(name)
    folder = Path(os.path.realpath(path)).parent
    if not name:
        raise UsageError("cannot write a file with an empty name")
    if path.is_dir() or name.endswith(os.sep):
        raise _refusal(name, "it names a folder")
    if not _is_device(path) and not folder.is_dir():
        raise _refusal(name, f"there is no folder {path.parent}")
    if not os.access(path if path.exists() else folder, os.W_OK):
        raise _refusal(name, os.strerror(errno.EACCES))


def write_whole(name: str, text: str) -> None:
    """Put ``text`` in the file ``name``. If that fails, the file stays as it was."""
    try:
        if _is_device(Path(name)):
            Path(name).write_bytes(text.encode())
        else:
            _replace(Path(os.path.realpath(name)), text.encode())
    except BrokenPipeError:
        raise
    except OSError as error:
        raise _refusal(name, error.strerror or str(error)) from None


def _replace(path: Path, content: bytes) -> None:
    draft = path.with_name(f".xgcd-{os.urandom(6).hex()}.tmp")
    try:
        draft.write_bytes(content)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _is_device(path: Path) -> bool:
    """Whether ``path`` is a pipe or device, which must be written to and never replaced."""
    return path.exists() and not path.is_file()


def _refusal(name: str, reason: str) -> UsageError:
    return UsageError(f"cannot write {name}: {reason}")
