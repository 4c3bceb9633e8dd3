"""A scratch folder in which the tools find a circuit and the PDK under fixed names.

Yosys names cells after their source file, and ABC's result depends on those names. So fixed names
make the figures the same wherever the files lie. They also keep users' paths out of the scripts.
"""

import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ..host import InputError, ToolError
from ..host.tools.processes import keep_log, run_tool, scratch_folder
from .circuit import Circuit
from .pdk import LIBERTY
from .toolchain import EstimateTools

# Yosys begins a complaint about a source with its file and line.
_ERROR = re.compile(
    r"^(?:(?P<place>\S+:\d+)\S*: )?\[?ERROR\b[: ]*(?P<what>.*)", re.IGNORECASE | re.MULTILINE
)


@dataclass(frozen=True)
class ScratchFolder:
    """See ``open_scratch``."""

    folder: Path
    circuit: Circuit
    tools: EstimateTools

    @property
    def read_commands(self) -> list[str]:
        """The Yosys commands that load the circuit, which may instantiate the library's cells."""
        numbers = range(len(self.circuit.sources))
        arguments = [*(f"-Idir{n}" for n in numbers), *(f"src{n}.v" for n in numbers)]
        return [
            f"read_liberty -lib -ignore_miss_func {LIBERTY}",
            f"read_verilog -sv {' '.join(arguments)}",
        ]

    def write(self, name: str, lines: list[str]) -> None:
        """Add a text file."""
        (self.folder / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")

    def read(self, name: str) -> str:
        """A file that a tool has written."""
        try:
            return (self.folder / name).read_text(encoding="utf-8", errors="replace")
        except FileNotFoundError:
            logs = b"".join(log.read_bytes() for log in sorted(self.folder.glob("*.log")))
            raise ToolError(f"the tools ended without writing {name}", keep_log(logs)) from None

    def yosys(self, script: str, commands: list[str], *, purpose: str) -> None:
        """Run ``commands``, saved as the file ``script``.

        Raises:
            InputError: Yosys refused the user's Verilog.
            ToolError: It failed in any other way.
        """
        self.write(script, commands)
        self._run([self.tools.yosys.path, "-s", script], "yosys.log", purpose, {})

    def openroad(self, script: Path, variables: Mapping[str, str], *, purpose: str) -> None:
        """Run a Tcl script, which takes its arguments from the environment."""
        shutil.copyfile(script, self.folder / script.name)
        flags = ("-no_init", "-no_splash", "-exit")
        self._run(
            [self.tools.openroad.path, *flags, script.name], "openroad.log", purpose, variables
        )

    def _run(
        self, command: list[str | Path], log_name: str, purpose: str, variables: Mapping[str, str]
    ) -> None:
        log = self.folder / log_name
        # ABC's own scratch files then go with this folder, even after an interrupt.
        variables = {**variables, "TMPDIR": "."}
        try:
            run_tool(command, purpose=purpose, cwd=self.folder, log=log, variables=variables)
        except ToolError as failure:
            found = _ERROR.search(self.read(log_name))
            if found and not self.circuit.is_generated:
                if found["place"]:
                    raise InputError(self._real_names(found.expand(r"\1: \2"))) from None
                if "referenced in module" in found["what"] or "include file" in found["what"]:
                    raise InputError(found["what"].replace("`\\", "`")) from None
            cause = f": {self._real_names(found[0])}" if found else ""
            raise ToolError(failure.message + cause, keep_log(log.read_bytes())) from None

    def _real_names(self, message: str) -> str:
        """``message``, with the user's own names for the files."""
        names: dict[str, str] = {}
        for n, source in enumerate(self.circuit.sources):
            if source.path:
                names |= {f"src{n}.v": str(source.path), f"dir{n}/": f"{source.path.parent}/"}
        return re.sub(r"\b(src\d+\.v|dir\d+/)", lambda name: names.get(name[0], name[0]), message)


@contextmanager
def open_scratch(circuit: Circuit, tools: EstimateTools) -> Iterator[ScratchFolder]:
    """A folder with source ``n`` as ``src<n>.v``, and the files beside it under ``dir<n>``."""
    sources = {f"src{n}.v": source.text for n, source in enumerate(circuit.sources)}
    with scratch_folder({**sources, **tools.pdk.files}) as folder:
        for n, source in enumerate(circuit.sources):
            if source.path:
                (folder / f"dir{n}").symlink_to(source.path.resolve().parent)
        yield ScratchFolder(folder, circuit, tools)
