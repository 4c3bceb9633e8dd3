"""Compiling Verilog and a C++ harness into a program, through the cache."""

import os
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from ...model.top_level import TOP
from ..errors import ToolError
from .cache import cached
from .processes import run_tool, scratch_folder
from .verilator import OLDEST, find_verilator

_VERILATOR_FLAGS = (
    *("--cc", "--Mdir", "."),
    *("-Wno-fatal", "-Wno-lint", "-Wno-style", "--timescale", "1ns/1ns", "--no-timing"),
    # The model is one file, so that the compiler reads the headers once.
    *("--output-split", "0", "-CFLAGS", "-std=gnu++17"),
)
# By default a waveform leaves out signals wider than 256 bits.
_TRACE_FLAGS = ("--trace", "--trace-max-width", "65536")
_MAKE = ("make", f"-j{min(os.cpu_count() or 1, 8)}")

# Verilator's library and its headers each take as long to compile as a small core does, so all
# cores share them. GCC reads the headers' text if its options or version have changed. Clang would
# stop, so it goes without.
_LIBRARY, _PRECOMPILED = _RUNTIME = ("runtime.a", "header.h.gch")
_USE_HEADER = "$(if $(CFG_GCH_IF_CLANG),,-include header.h)"

# Verilator has no rule of its own for its library before version 5.020.
_RUNTIME_RULES = f"""
{_LIBRARY}: runtime.o $(MORE_OBJECTS)
\t$(AR) -rcs $@ $^

runtime.cpp:
\tprintf '#include "%s.cpp"\\n' $(VM_GLOBAL_FAST) $(VM_GLOBAL_SLOW) > $@

{_PRECOMPILED}: header.h
\t$(CXX) $(OPT_FAST) $(CXXFLAGS) $(CPPFLAGS) -x c++-header $< -o $@
"""


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """What the simulators that share one build of Verilator's library have in common.

    Attributes:
        flags: More options for Verilator.
        optimisation: The C++ compiler's option.
        headers: Those of Verilator's that are precompiled.
        objects: The parts of its library that some need and ``flags`` do not bring in.
        oldest: The oldest Verilator that serves.
    """

    flags: tuple[str, ...]
    optimisation: str
    headers: tuple[str, ...] = ("verilated.h",)
    objects: tuple[str, ...] = ()
    oldest: str = OLDEST


#: For simulators that run many cycles.
FAST = Recipe(
    flags=(
        *("-O3", "--x-assign", "fast", "--x-initial", "fast"),
        # One library serves both programs and shared objects.
        *("-CFLAGS", "-fPIC -fvisibility=hidden"),
        # The compiler is quicker with short functions, and with a loop in place of a statement for
        # each word in operations on more than 40 words.
        *("--output-split-cfuncs", "1000", "--expand-limit", "40"),
    ),
    optimisation="-O1",
    objects=("verilated_vcd_c.o",),
)


def compile_harness(
    sources: Mapping[str, str],
    *,
    title: str,
    trace: bool = False,
    notify: Callable[[str], None] = lambda message: None,
    top: str = TOP,
    prefix: str = "Vcore",
    recipe: Recipe = FAST,
    compiler_flags: Sequence[str] = (),
    link_flags: Sequence[str] = (),
) -> Path:
    """The program, or with suitable ``link_flags`` the shared object, that simulates ``top``.

    Args:
        sources: The text of each ``.vlt``, ``.v`` and ``.cpp`` file, and of any header, by name.
        title: What is simulated, in words.
        trace: Let the harness write a waveform.
        notify: Gets one line if a build starts.
        top: The name of the outermost module.
        prefix: The name of its C++ class.
        recipe: How to compile it.
        compiler_flags: More options for the model and the harness, which override the recipe's.
        link_flags: More options for the linker.
    """
    verilator = find_verilator(recipe.oldest)
    header = {"header.h": "".join(f'#include "{name}"\n' for name in recipe.headers)}
    # A simulator may load libraries that were installed with Verilator, so its place counts too.
    shared = [str(verilator.path.resolve()), verilator.version, *_VERILATOR_FLAGS, repr(recipe)]
    shared.append(_RUNTIME_RULES)
    files = [name for name in sources if name.endswith((".vlt", ".v", ".cpp"))]
    arguments = [*(_TRACE_FLAGS if trace else ()), "--top-module", top, "--exe", *files]
    settings = [
        *("VM_GLOBAL_FAST=", "VM_GLOBAL_SLOW="),
        " ".join([f"USER_CPPFLAGS={_USE_HEADER}", *compiler_flags]),
        " ".join([f"VM_USER_LDLIBS={_LIBRARY}", *link_flags]),
    ]

    def run(arguments: list[str], settings: list[str], work: Path, log: Path) -> None:
        translate = [str(verilator.path), *_VERILATOR_FLAGS, *recipe.flags, "--prefix", prefix]
        make = [*_MAKE, "-f", f"{prefix}.mk", f"OPT_FAST={recipe.optimisation}"]
        for command in (translate + arguments, make + settings):
            run_tool(command, purpose="build the simulator", cwd=work, log=log)

    def build_runtime(folder: Path, log: Path) -> None:
        empty = {"core.v": "module core; endmodule\n", "runtime.mk": _RUNTIME_RULES}
        rules = ["-f", "runtime.mk", f"MORE_OBJECTS={' '.join(recipe.objects)}"]
        with _source_folder(empty | header) as work:
            run(["core.v"], [*rules, *_RUNTIME], work, log)
            for name in _RUNTIME:
                shutil.move(work / name, folder)

    def build(folder: Path, log: Path) -> None:
        notify(f"building a Verilator simulator, once, in seconds to minutes, for: {title}")
        runtime = cached("runtime", shared, build_runtime)
        with _source_folder({**sources, **header}) as work:
            for name in _RUNTIME:
                (work / name).symlink_to(runtime / name)
            run(arguments, settings, work, log)
            shutil.copy(work / prefix, folder / "harness")

    inputs = [*shared, prefix, *arguments, *settings, *sources.values()]
    return cached("simulator", inputs, build) / "harness"


@contextmanager
def _source_folder(sources: Mapping[str, str]) -> Iterator[Path]:
    """A folder that holds ``sources``. It is outside the cache, whose path make may not take."""
    with ExitStack() as stack:
        try:
            folder = stack.enter_context(scratch_folder(sources))
        except OSError as error:
            raise ToolError(
                f"cannot compile in a temporary folder: {error.strerror}; TMPDIR chooses another"
            ) from None
        yield folder
