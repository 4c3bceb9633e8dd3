"""The programs and Python packages that an ECP5 build needs."""

import re
from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from pathlib import Path

from ...host.errors import ToolError
from ...host.tools.installed import identify, require_tool
from ...host.tools.processes import run_tool

_INSTALL = "`pip install '.[fpga]'` in xgcd's source folder"

# As in "Yosys 0.69+ (git sha1 ...)" and "... (Version nextpnr-0.11.1)".
_VERSION = re.compile(r"(?:^Yosys|\bVersion) (?:nextpnr-)?([^\s)]+)", re.MULTILINE)


class Ecp5Tools:
    """Finds each of ``programs`` and ``packages``. A native program is preferred to YoWASP's.

    Raises:
        ToolError: One is missing, and the message says how to install it.
    """

    def __init__(self, programs: Iterable[str], packages: Iterable[str] = ()) -> None:
        for name in packages:
            if find_spec(name.replace("-", "_")) is None:
                raise ToolError(f"the Python package {name} is missing: {_INSTALL} installs it")
        self._paths = {name: require_tool(name, _INSTALL) for name in programs}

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
        """Each program's version, under the name of the file that runs. It writes ``log``."""
        tools = [identify(path) for path in self._paths.values()]
        log.write_text(
            "".join(f"$ {t.path} --version\n{t.banner}" for t in tools), encoding="utf-8"
        )
        found = {tool.path.stem: _VERSION.search(tool.banner) for tool in tools}
        return {name: version[1] if version else "unknown" for name, version in found.items()}
