"""A simulated RISC-V system: building its firmware, and running that on it."""

import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import board_litex
import board_picorv32
from board import FIRMWARE, HERE, Board

from xgcd.host.tools.installed import require_tool
from xgcd.host.tools.processes import run_process, run_tool
from xgcd.model import Design

DRIVER = HERE.parent
SYSTEMS = {"picorv32": board_picorv32, "litex": board_litex}

_INSTALLER = "`make setup-c`"
_TARGET = ("--target=riscv32-unknown-elf", "-march=rv32im", "-mabi=ilp32")
_WARNINGS = ("-pedantic", "-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-Werror")


class RunError(RuntimeError):
    """The firmware did not finish, or what it printed is wrong."""


@dataclass(frozen=True)
class Outcome:
    """What the firmware's ``print_call`` says of one call."""

    status: int
    path: int
    core_cycles: int
    interrupts: int
    cycles: int
    result: int


class SimulatedSoc:
    """A system with a core of ``design``, and the library, whose files go into ``folder``."""

    def __init__(
        self,
        design: Design,
        folder: Path,
        optimisation: str = "-O2",
        build_board: Callable[[Design], Board] = board_picorv32.build,
    ) -> None:
        self.design, self.folder = design, folder.resolve()
        self._flags = [*_TARGET, optimisation]
        self._clang = require_tool("clang", _INSTALLER)
        self._linker = require_tool("ld.lld", _INSTALLER)
        self.folder.mkdir(parents=True, exist_ok=True)
        self._log = self.folder / "build.log"
        self._log.unlink(missing_ok=True)
        self._library = self._build_library()
        self._board = board = build_board(design)
        self._includes = [FIRMWARE, board.sources, *board.includes]
        self._support = self.compile(
            *(board.sources / name for name in ("start.S", "board.c")),
            *(FIRMWARE / name for name in ("console.c", "accelerator.c")),
        )

    def compile(self, *sources: Path, flags: Sequence[str] = ()) -> list[str]:
        """The objects of firmware that is freestanding C99, with no warnings."""
        includes = [f"-I{folder}" for folder in (DRIVER / "include", *self._includes, self.folder)]
        strict = ["-std=c99", "-ffreestanding", *_WARNINGS]
        return self.compile_foreign(*sources, flags=[*strict, *includes, *flags])

    def compile_foreign(self, *sources: Path, flags: Sequence[str]) -> list[str]:
        """The objects of another project's sources, which get only the target and ``flags``."""
        self._do(self._clang, *self._flags, *flags, "-c", *sources)
        return [f"{source.stem}.o" for source in sources]

    def run(
        self, program: Path, max_cycles: int, *, flags: Sequence[str] = (), link: Sequence[str] = ()
    ) -> list[Outcome]:
        """Boots the C file ``program``, which may include files from ``folder``.

        It is compiled with ``flags``, and linked with the objects and options in ``link``.
        """
        image = self._link(program.stem, [*link, *self.compile(program, flags=flags)])
        size = self._board.word_bytes
        image += bytes(-len(image) % size)
        words = (image[start : start + size][::-1].hex() for start in range(0, len(image), size))
        (self.folder / "firmware.hex").write_text("\n".join(words) + "\n", encoding="ascii")

        done = run_process([self._board.simulator, str(max_cycles)], cwd=self.folder)
        console = self.folder / f"{program.stem}.txt"
        console.write_text(done.stdout, encoding="utf-8")
        if done.returncode:
            raise RunError(f"{program.name}: {done.stderr.strip()} (console: {console})")
        return [_parse(line) for line in done.stdout.splitlines()]

    def _build_library(self) -> Path:
        settings = {
            "BUILD": self.folder / "library",
            "CC": self._clang,
            "AR": require_tool("ar", _INSTALLER),
            "CFLAGS": shlex.join(self._flags),
            # The environment's may be meant for the host.
            "CPPFLAGS": "",
            "PIC": "",
        }
        self._do("make", "-C", DRIVER, *(f"{name}={value}" for name, value in settings.items()))
        return self.folder / "library" / "libxgcd.a"

    def _link(self, name: str, inputs: Sequence[str]) -> bytes:
        """The RAM's image. It has neither a C library nor the compiler's runtime in it."""
        link = [str(self._linker), "-T", str(FIRMWARE / "link.ld"), "--gc-sections"]
        link += [f"-L{folder}" for folder in self._includes]
        link += [*self._support, *inputs, str(self._library)]
        self._do(*link, "-o", f"{name}.elf")  # For a disassembler.
        self._do(*link, "--oformat=binary", "-o", f"{name}.bin")
        return (self.folder / f"{name}.bin").read_bytes()

    def _do(self, *command: str | Path) -> None:
        run_tool(command, purpose="build the firmware", cwd=self.folder, log=self._log)


def _parse(line: str) -> Outcome:
    try:
        fields = (field.split("=") for field in line.split())
        return Outcome(**{name: int(value, 16) for name, value in fields})
    except (TypeError, ValueError):
        raise RunError(f"the firmware printed {line!r}") from None
