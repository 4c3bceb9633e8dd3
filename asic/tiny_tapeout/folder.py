"""Writes a project's files, all or none, into a folder that its owner goes on to edit."""

import os
import re
from codecs import BOM_UTF8
from collections.abc import Mapping
from contextlib import ExitStack
from hashlib import sha256
from pathlib import Path

from ...host import InputError
from ...host.tools.files import made_folder, writing

#: Has the hash of each file as it was written, in the form of ``sha256sum``.
HASHES = ".xgcd-project"


def write_project(folder: str, texts: Mapping[str, str]) -> list[str]:
    """Write each text under its path in ``folder``, and return the paths that were left alone.

    Those are files that have been edited, and that would come out as they did the last time.

    Raises:
        InputError: A file would be lost that is edited or not from xgcd, or writing fails.
    """
    if not folder:
        raise InputError("the project's folder needs a name")
    # `new/../old` seems empty until `new` is made, and then has all of `old`'s files.
    root = Path(os.path.realpath(folder))
    contents = {name: text.encode() for name, text in texts.items()}
    hashes = {name: _text_hash(data) for name, data in contents.items()}
    before = _read_hashes(root / HASHES)
    found = {name: _hash(root / name) for name in hashes if os.path.lexists(root / name)}

    edited = [name for name in found if found[name] not in (hashes[name], before.get(name))]
    if lost := [name for name in edited if hashes[name] != before.get(name)]:
        raise InputError(
            f"{folder} has files that are edited or not from xgcd, and would be lost: "
            f"{', '.join(lost)}; move them away, or choose another folder"
        )

    due = {n: data for n, data in contents.items() if n not in edited and found.get(n) != hashes[n]}
    listing = "".join(f"{each}  {name}\n" for name, each in sorted(hashes.items()))
    # No draft takes its place until all are written. The hashes do so last, so that a run that is
    # killed among the others can be repeated.
    with ExitStack() as stack:
        for name in (HASHES, *due):
            stack.enter_context(made_folder((root / name).parent))
        for name, data in {HASHES: listing.encode(), **due}.items():
            stack.enter_context(writing(root / name)).write_bytes(data)
    return edited


def _hash(path: Path) -> str:
    """It is empty for a link or a folder, which xgcd never made."""
    is_plain = path.is_file() and not path.is_symlink()
    return _text_hash(path.read_bytes()) if is_plain else ""


def _text_hash(data: bytes) -> str:
    return sha256(_tidied(data)).hexdigest()


def _tidied(data: bytes) -> bytes:
    """Without what git or an editor may add unasked: a byte-order mark, CRLF or trailing blanks."""
    lines = data.removeprefix(BOM_UTF8).rstrip().splitlines()
    return b"".join(line.rstrip() + b"\n" for line in lines)


def _read_hashes(path: Path) -> dict[str, str]:
    if not os.path.lexists(path):
        return {}
    text = _tidied(path.read_bytes()).decode(errors="replace") if _hash(path) else ""
    lines = [line for line in text.splitlines() if line]
    entries = [entry for line in lines if (entry := re.fullmatch(r"([0-9a-f]{64})  (.+)", line))]
    if not entries or len(entries) < len(lines):
        raise InputError(f"{path} is not xgcd's list of hashes: move it away")
    return {entry[2]: entry[1] for entry in entries}
