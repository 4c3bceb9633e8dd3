"""Finding a Verilator that is new enough."""

import functools
import re

from ..errors import ToolError
from .installed import Tool, identify
from .programs import find_tool

#: The oldest that the simulators are known to build with. It is Debian 12's.
OLDEST = "5.006"

_identify = functools.cache(identify)


class NoVerilatorError(ToolError):
    """No Verilator can be used, for a ``reason`` that is a whole clause."""

    def __init__(self, reason: str, oldest: str) -> None:
        super().__init__(f"{reason}: `make setup` installs it, or put {oldest} or later on PATH")
        self.args = (reason, oldest)  # A pickled copy is made from these.
        self.reason = reason


def find_verilator(oldest: str = OLDEST) -> Tool:
    """The one that ``find_tool`` finds.

    Raises:
        NoVerilatorError: It is missing, does not run, or is older than the version ``oldest``.
    """
    if not (program := find_tool("verilator")):
        raise NoVerilatorError("Verilator was not found", oldest)
    try:
        verilator = _identify(program)
    except ToolError:
        raise NoVerilatorError(f"Verilator does not run as `{program} --version`", oldest) from None
    # Minor versions have three digits. A build from git may give none, and is taken on trust.
    version = re.match(r"Verilator (\d+\.\d{3})", verilator.banner)
    if version and float(version[1]) < float(oldest):
        raise NoVerilatorError(f"{version[0]}, at {program}, is older than {oldest}", oldest)
    return verilator
