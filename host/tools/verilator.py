"""Finding a Verilator that is new enough."""

import functools
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from ..errors import ToolError
from .programs import find_tool, tool_environment

#: The oldest that the simulators are known to build with. It is Debian 12's.
OLDEST = "5.006"


@dataclass(frozen=True)
class Verilator:
    """The ``program``, and its version and place as an ``identity`` for the cache.

    The place counts because a simulator may load libraries that were installed with it.
    """

    program: Path
    identity: str


class NoVerilatorError(ToolError):
    """No Verilator can be used, for a ``reason`` that is a whole clause."""

    def __init__(self, reason: str, oldest: str) -> None:
        super().__init__(f"{reason}: `make setup` installs it, or put {oldest} or later on PATH")
        self.args = (reason, oldest)  # A pickled copy is made from these.
        self.reason = reason


def find_verilator(oldest: str = OLDEST) -> Verilator:
    """The one that ``find_tool`` finds.

    Raises:
        NoVerilatorError: It is missing, does not run, or is older than the version ``oldest``.
    """
    if not (program := find_tool("verilator")):
        raise NoVerilatorError("Verilator was not found", oldest)
    try:
        banner = _banner(program)
    except (OSError, subprocess.CalledProcessError):
        raise NoVerilatorError(f"Verilator does not run as `{program} --version`", oldest) from None
    # Minor versions have three digits. A build from git may give none, and is taken on trust.
    version = re.match(r"Verilator (\d+\.\d{3})", banner)
    if version and float(version[1]) < float(oldest):
        raise NoVerilatorError(f"{version[0]}, at {program}, is older than {oldest}", oldest)
    return Verilator(program, f"{program.resolve()} {banner}")


@functools.cache
def _banner(program: Path) -> str:
    command = [str(program), "--version"]
    done = subprocess.run(command, env=tool_environment(), capture_output=True, check=True)
    return done.stdout.decode(errors="replace")
