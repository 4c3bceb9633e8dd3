"""The programs and the PDK that an estimate needs."""

import hashlib
import subprocess
from dataclasses import dataclass
from pathlib import Path

from ..host.errors import ToolError
from ..host.tools.programs import describe_exit, find_tool, keep_log, tool_environment
from .pdk import Pdk, find_pdk


@dataclass(frozen=True)
class Program:
    """A tool that is known to start, and the line in which it gives its version."""

    path: Path
    version: str

    @property
    def release(self) -> str:
        """The version, less any account of how the program was built."""
        return self.version.partition(" (")[0]


@dataclass(frozen=True, kw_only=True)
class Toolchain:
    """What an estimate is made with."""

    yosys: Program
    openroad: Program
    pdk: Pdk

    def identity(self) -> list[str]:
        """Text that changes with either tool's version or any of the PDK's files."""
        digests = (hashlib.sha256(file.read_bytes()).hexdigest() for file in self.pdk.files)
        return [self.yosys.version, self.openroad.version, *digests]


def find_toolchain() -> Toolchain:
    """The user's Yosys, OpenROAD and PDK.

    Raises:
        ToolError: One is missing, and the message says how to install it.
    """
    return Toolchain(
        pdk=find_pdk(),
        openroad=find_program(
            "openroad", "-version", "nix profile install github:librelane/librelane#openroad"
        ),
        yosys=find_program("yosys", "-V", "make setup"),
    )


def find_program(name: str, version_flag: str, install: str) -> Program:
    """The program ``name``. If it is missing, the error quotes the command ``install``."""
    path = find_tool(name)
    if path is None:
        raise ToolError(f"{name} is not on PATH: `{install}` installs it")
    try:
        answer = subprocess.run(
            [path, version_flag],
            env=tool_environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )
    except OSError as error:
        raise ToolError(f"cannot start {path}: {error.strerror}") from None
    if answer.returncode:
        log = keep_log(answer.stdout + answer.stderr)
        raise ToolError(f"`{path} {version_flag}` {describe_exit(answer.returncode)}", log)
    return Program(path, answer.stdout.decode(errors="replace").strip().partition("\n")[0])
