"""A cache of built files, addressed by everything that went into them.

An entry is a folder. It is built under another name while a lock is held, and renamed once it is
complete, so an interrupt or a second process never sees half of one. It carries a digest of its
own files, so a damaged one is built again. Any part of the cache may be deleted between runs.
"""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

from ..errors import ToolError

_SEAL = "digest"


def cache_folder() -> Path:
    """``$XGCD_CACHE``, or else ``xgcd`` in XDG's cache folder, which is the same on any system."""
    if chosen := os.environ.get("XGCD_CACHE"):
        return Path(chosen).absolute()
    base = Path(os.environ.get("XDG_CACHE_HOME", ""))
    if base.is_absolute():
        return base / "xgcd"
    try:
        return Path.home() / ".cache" / "xgcd"
    except RuntimeError:
        raise ToolError("there is no home folder for the cache: set XGCD_CACHE") from None


def cached(kind: str, inputs: Iterable[str | bytes], build: Callable[[Path, Path], None]) -> Path:
    """The folder of files made from ``inputs``, calling ``build(folder, log)`` if there is none.

    ``build`` fills an empty folder, which is then moved. The file ``log`` is kept if it fails.

    Raises:
        ToolError: The entry is missing and the cache cannot be written.
    """
    root = cache_folder()
    entry = root / f"{kind}-{_digest(inputs)[:32]}"
    if _is_sound(entry):
        return entry
    from filelock import FileLock  # slow to import, and only a build needs it

    try:
        root.mkdir(parents=True, exist_ok=True)
        # The system releases the lock when its holder dies, however that happens.
        with FileLock(entry.with_suffix(".lock")):
            if not _is_sound(entry):
                _rebuild(entry, build)
    except OSError as error:
        raise ToolError(
            f"cannot build in the cache {root}: {error.strerror or error}; "
            "XGCD_CACHE chooses another folder"
        ) from None
    return entry


def _rebuild(entry: Path, build: Callable[[Path, Path], None]) -> None:
    for abandoned in entry.parent.glob(f"{entry.name}.partial-*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    log = entry.with_suffix(".log")
    log.unlink(missing_ok=True)

    # The name is new each time, since the tools of a killed build may still be writing.
    with tempfile.TemporaryDirectory(
        prefix=f"{entry.name}.partial-", dir=entry.parent, ignore_cleanup_errors=True
    ) as scratch:
        folder = Path(scratch, "new")
        folder.mkdir()
        build(folder, log)
        (folder / _SEAL).write_bytes(_contents_digest(folder))
        if os.path.lexists(entry):
            entry.rename(Path(scratch, "damaged"))
        folder.rename(entry)
    log.unlink(missing_ok=True)


def _is_sound(entry: Path) -> bool:
    try:
        return (entry / _SEAL).read_bytes() == _contents_digest(entry)
    except OSError:
        return False


def _contents_digest(folder: Path) -> bytes:
    parts: list[str | bytes] = []
    for file in sorted(folder.rglob("*")):
        if file.is_file() and file != folder / _SEAL:
            executable = bool(file.stat().st_mode & 0o100)
            parts += [f"{file.relative_to(folder)} {executable}", file.read_bytes()]
    return _digest(parts).encode()


def _digest(parts: Iterable[str | bytes]) -> str:
    total = hashlib.sha256()
    for part in parts:
        total.update(hashlib.sha256(os.fsencode(part)).digest())
    return total.hexdigest()
