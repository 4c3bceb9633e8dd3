"""The three ways in which a job fails: by its input, by a tool, or by the core."""

import errno
import os
import re
from collections import deque
from contextlib import suppress
from pathlib import Path

# How tools say that the machine has let them down, and not their input.
_SHORTAGES = (errno.ENOSPC, errno.EFBIG, errno.EROFS, errno.EACCES, errno.ENOMEM)
_MACHINE_FAULT = re.compile(
    "|".join(map(os.strerror, _SHORTAGES))
    + "|Disk quota exceeded|File size limit exceeded"
    + "|out of memory|std::bad_alloc|MemoryError|Killed signal terminated program"
    + r"|memory allocation of \d+ bytes failed"
    + r"|(?<=^make: )\S+: (?:No such file or directory|Command not found)",
    re.MULTILINE,
)
_LAST_LINES = 30


class InputError(ValueError):
    """An operand, a batch file or a job's options cannot be used. The message says why."""


class CoreError(RuntimeError):
    """The core flagged its result, or gave one that does not check out."""


class ToolError(RuntimeError):
    """A tool is missing or has failed. ``log`` holds its output, if it left any.

    If that ends by blaming the machine, as for want of memory, the error's text says so too.
    """

    def __init__(self, message: str, log: Path | None = None) -> None:
        super().__init__(message, log)
        self.message = message
        self.log = log
        fault = _machine_fault(log) if log else ""
        self._text = message if fault in message else f"{message}: {fault}"

    def __str__(self) -> str:
        return f"{self._text} (log: {self.log})" if self.log else self._text


def _machine_fault(log: Path) -> str:
    with suppress(OSError), log.open(encoding="utf-8", errors="replace") as lines:
        if found := _MACHINE_FAULT.search("".join(deque(lines, _LAST_LINES))):
            return found[0]
    return ""
