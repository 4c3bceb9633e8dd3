"""Compiling Verilog and a C++ harness into a program, through the cache."""

import os
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ..errors import ToolError
from .cache import cached
from .programs import run_tool, scratch_folder
from .verilator import Verilator, find_verilator

_TOP = "xgcd"
_PREFIX = "Vcore"
_OPTIMISATION = "-O1"
_RUNTIME = "runtime.a"

_VERILATOR_FLAGS = (
    *("--cc", "--Mdir", "."),
    *("-Wno-fatal", "-Wno-lint", "-Wno-style", "--timescale", "1ns/1ns"),
    *("-O3", "--x-assign", "fast", "--x-initial", "fast", "--no-timing"),
    # One runtime serves both programs and shared objects.
    *("-CFLAGS", "-std=gnu++17 -fPIC -fvisibility=hidden"),
    # These halve the compiler's time: one file, so that it reads the headers once; short functions;
    # and a loop, not a statement for each word, in operations on more than 40 words.
    *("--output-split", "0", "--output-split-cfuncs", "1000", "--expand-limit", "40"),
)
# By default a waveform leaves out signals wider than 256 bits.
_TRACE_FLAGS = ("--trace", "--trace-max-width", "65536")
_MAKE_FLAGS = (f"OPT_FAST={_OPTIMISATION}", f"OPT_GLOBAL={_OPTIMISATION}")

# Verilator's header takes longer to compile than a small core does, so it is precompiled. GCC reads
# the text instead if its options or version have changed. Clang would stop, so it goes without.
_PRECOMPILED = "header.h.gch"
_HEADER = {"header.h": '#include "verilated.h"\n'}
_USE_HEADER = "USER_CPPFLAGS=$(if $(CFG_GCH_IF_CLANG),,-include header.h)"

# What all cores share. Verilator has no rule of its own for its library before version 5.020.
_RUNTIME_SOURCES = {
    **_HEADER,
    "core.v": f"module {_TOP}; endmodule\n",
    "runtime.mk": f"""
{_RUNTIME}: $(VK_GLOBAL_OBJS)
\t$(AR) -rcs $@ $^

{_PRECOMPILED}: header.h
\t$(CXX) $(OPT_FAST) $(CXXFLAGS) $(CPPFLAGS) -x c++-header $< -o $@
""",
}


def compile_harness(
    sources: Mapping[str, str],
    *,
    title: str,
    trace: bool = False,
    notify: Callable[[str], None] = lambda message: None,
    top: str = _TOP,
    prefix: str = _PREFIX,
    optimisation: str = _OPTIMISATION,
    link_flags: Sequence[str] = (),
) -> Path:
    """The program, or with suitable ``link_flags`` the shared object, that simulates ``top``.

    Args:
        sources: The text of each ``.v`` and ``.cpp`` file, and of any header, by name.
        title: What is simulated, in words.
        trace: Let the harness write a waveform.
        notify: Gets one line if a build starts.
        top: The name of the outermost module.
        prefix: The name of its C++ class.
        optimisation: The C++ compiler's option for the model and the harness.
        link_flags: More options for the linker.
    """
    verilator = find_verilator()
    toolchain = [verilator.identity, *_VERILATOR_FLAGS, *_TRACE_FLAGS, *_MAKE_FLAGS]
    files = [name for name in sources if name.endswith((".v", ".cpp"))]
    arguments = [*(_TRACE_FLAGS if trace else ()), "--top-module", top, "--exe", *files]
    settings = [
        *(f"OPT_FAST={optimisation}", _USE_HEADER, "VM_GLOBAL_FAST=", "VM_GLOBAL_SLOW="),
        " ".join([f"VM_USER_LDLIBS={_RUNTIME}", *link_flags]),
    ]

    def build_runtime(folder: Path, log: Path) -> None:
        """Verilator's own library takes as long to compile as a core, so all cores share one."""
        for flags, product in ((_TRACE_FLAGS, _RUNTIME), ((), _PRECOMPILED)):
            with workshop(_RUNTIME_SOURCES) as work:
                targets = ["-f", "runtime.mk", product]
                _compile(verilator, _PREFIX, [*flags, "core.v"], targets, work, log)
                shutil.move(work / product, folder)

    def build(folder: Path, log: Path) -> None:
        notify(f"building a Verilator simulator, once, in seconds to minutes, for: {title}")
        runtime = cached("runtime", [*toolchain, *_RUNTIME_SOURCES.values()], build_runtime)
        with workshop({**sources, **_HEADER}) as work:
            (work / _RUNTIME).symlink_to(runtime / _RUNTIME)
            (work / _PRECOMPILED).symlink_to(runtime / _PRECOMPILED)
            _compile(verilator, prefix, arguments, settings, work, log)
            shutil.copy(work / prefix, folder / "harness")

    inputs = [*toolchain, prefix, *arguments, *settings, *sources.values()]
    return cached("simulator", inputs, build) / "harness"


@contextmanager
def workshop(sources: Mapping[str, str]) -> Iterator[Path]:
    """A folder that holds ``sources``. It is outside the cache, whose path make may not take."""
    with ExitStack() as stack:
        try:
            folder = Path(stack.enter_context(scratch_folder()))
            for name, text in sources.items():
                (folder / name).write_text(text, encoding="utf-8")
        except OSError as error:
            raise ToolError(
                f"cannot compile in a temporary folder: {error.strerror}; TMPDIR chooses another"
            ) from None
        yield folder


def _compile(
    verilator: Verilator,
    prefix: str,
    arguments: list[str],
    make_arguments: list[str],
    work: Path,
    log: Path,
) -> None:
    jobs = min(os.cpu_count() or 1, 8)
    make = ["make", f"-j{jobs}", "-f", f"{prefix}.mk", *_MAKE_FLAGS, *make_arguments]
    translate = [str(verilator.program), *_VERILATOR_FLAGS, "--prefix", prefix, *arguments]
    for command in (translate, make):
        run_tool(command, purpose="build the simulator", cwd=work, log=log)
