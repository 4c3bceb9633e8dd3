"""The RISC-V system of soc.v: building it and its firmware, and running the one on the other."""

import shlex
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from peripheral import peripheral_verilog

from xgcd.host.errors import ToolError
from xgcd.host.tools.installed import require_tool
from xgcd.host.tools.processes import run_process, run_tool
from xgcd.host.tools.verilate import compile_harness
from xgcd.model import Design

HERE = Path(__file__).resolve().parent
FIRMWARE = HERE / "firmware"
DRIVER = HERE.parent

_INSTALLER = "`make setup-c`"
_TARGET = ("--target=riscv32-unknown-elf", "-march=rv32im", "-mabi=ilp32")
_WARNINGS = ("-pedantic", "-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-Werror")
_BOARD = ("start.S", "board.c", "console.c", "accelerator.c")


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
    """The system with a core of ``design``, and the library, whose files go into ``folder``."""

    def __init__(self, design: Design, folder: Path, optimisation: str = "-O2") -> None:
        self.design, self.folder = design, folder.resolve()
        self._flags = [*_TARGET, optimisation]
        self._clang = require_tool("clang", _INSTALLER)
        self._linker = require_tool("ld.lld", _INSTALLER)
        self.folder.mkdir(parents=True, exist_ok=True)
        self._log = self.folder / "build.log"
        self._log.unlink(missing_ok=True)
        self._library = self._build_library()
        self._board = self._compile(*(FIRMWARE / name for name in _BOARD))
        self._simulator = _build_simulator(design)

    def run(self, program: Path, max_cycles: int) -> list[Outcome]:
        """Boots the C file ``program``, which may include files from ``folder``."""
        image = self._link(program)
        image += bytes(-len(image) % 4)
        words = (image[start : start + 4][::-1].hex() for start in range(0, len(image), 4))
        (self.folder / "firmware.hex").write_text("\n".join(words) + "\n", encoding="ascii")

        done = run_process([self._simulator, str(max_cycles)], cwd=self.folder)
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

    def _compile(self, *sources: Path) -> list[str]:
        includes = [f"-I{folder}" for folder in (DRIVER / "include", FIRMWARE, self.folder)]
        options = [*self._flags, "-std=c99", "-ffreestanding", *_WARNINGS, *includes]
        self._do(self._clang, *options, "-c", *sources)
        return [f"{source.stem}.o" for source in sources]

    def _link(self, program: Path) -> bytes:
        """The RAM's image. It has neither a C library nor the compiler's runtime in it."""
        link = [str(self._linker), "-T", str(FIRMWARE / "link.ld"), "--gc-sections"]
        link += [*self._board, *self._compile(program), str(self._library)]
        self._do(*link, "-o", f"{program.stem}.elf")  # For a disassembler.
        self._do(*link, "--oformat=binary", "-o", f"{program.stem}.bin")
        return (self.folder / f"{program.stem}.bin").read_bytes()

    def _do(self, *command: str | Path) -> None:
        run_tool(command, purpose="build the firmware", cwd=self.folder, log=self._log)


def _build_simulator(design: Design) -> Path:
    try:
        cpu = files("pythondata_cpu_picorv32") / "verilog" / "picorv32.v"
    except ModuleNotFoundError:
        raise ToolError("PicoRV32 was not found: `make setup` installs it") from None
    paths = (cpu, HERE / "soc.v", HERE / "main.cpp")
    sources = {path.name: path.read_text(encoding="utf-8") for path in paths}
    sources["xgcd.v"] = peripheral_verilog(design, "xgcd")
    return compile_harness(sources, title="the system", top="soc", prefix="Vtop")


def _parse(line: str) -> Outcome:
    try:
        fields = (field.split("=") for field in line.split())
        return Outcome(**{name: int(value, 16) for name, value in fields})
    except (TypeError, ValueError):
        raise RunError(f"the firmware printed {line!r}") from None
