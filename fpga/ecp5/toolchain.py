"""The programs and Python packages that an ECP5 build needs."""

import re
from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from pathlib import Path

from ...host.errors import ToolError
from ...host.tools.programs import find_tool, run_tool

_INSTALL = "`pip install '.[fpga]'` in xgcd's source folder installs it"

# As in "Yosys 0.69+ (git sha1 ...)" and "... (Version nextpnr-0.11.1)".
_VERSION = re.compile(r"(?:^Yosys|\bVersion) (?:nextpnr-)?([^\s)]+)", re.MULTILINE)


class Toolchain:
    """Finds each of ``programs`` and ``packages``. A native program is preferred to YoWASP's.

    Raises:
        ToolError: One is missing, and the message says how to install it.
    """

    def __init__(self, programs: Iterable[str], packages: Iterable[str] = ()) -> None:
        for name in packages:
            if find_spec(name.replace("-", "_")) is None:
                raise ToolError(f"the Python package {name} is missing: {_INSTALL}")
        self._paths: dict[str, Path] = {}
        for name in programs:
            if (path := find_tool(name)) is None:
                raise ToolError(f"{name} was not found: {_INSTALL}")
            self._paths[name] = path

    def run(self, name: str, arguments: Sequence[str], *, purpose: str, log: Path) -> None:
        """Runs a program in the folder of ``log``, to which its output is added.

        The arguments must name files relative to that folder. A WebAssembly tool has a ``/tmp`` of
        its own, so it would not find every absolute path.

        Raises:
            ToolError: It failed. The message ends with its own last error, if it gave one.
        """
        try:
            run_tool([self._paths[name], *arguments], purpose=purpose, cwd=log.parent, log=log)
        except ToolError as error:
            errors = re.findall(r"\bERROR: (.*)", log.read_text("utf-8", errors="replace"))
            raise ToolError(": ".join([error.message, *errors[-1:]]), log) from None

    def versions(self, log: Path) -> dict[str, str]:
        """Each program's version, under the name of the file that runs."""
        found = {}
        for name, path in self._paths.items():
            start = log.stat().st_size if log.exists() else 0
            self.run(name, ["--version"], purpose=f"start {name}", log=log)
            version = _VERSION.search(log.read_bytes()[start:].decode(errors="replace"))
            found[path.stem] = version[1] if version else "unknown"
        return found
