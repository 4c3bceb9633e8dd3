"""Planting a fault in a copy of the library's source."""

import shutil

from c_tools import DRIVER

# The C files to compile again after a change to a header.
_QUICK = ["device/quick.c", "integer/invert.c", "integer/invert_bytes.c"]
_USERS = {
    "device/steps.h": ["device/device.c", "device/job.c", "device/call.c"],
    "device/quick.h": _QUICK,
    "device/traceless.h": _QUICK[:1],
}


def mutated_text(file, old, new):
    """A file below ``src``, with its one ``old`` replaced."""
    source = (DRIVER / "src" / file).read_text(encoding="utf-8")
    assert source.count(old) == 1, old
    return source.replace(old, new)


def mutated_sources(folder, file, old, new):
    """The C files that take the place of the library's own, after that change."""
    copy = shutil.copytree(DRIVER / "src", folder / "src")
    (copy / file).write_text(mutated_text(file, old, new), encoding="utf-8")
    return [copy / name for name in _USERS.get(file, [file])]
