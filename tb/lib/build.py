"""Compiling Verilog into a simulator that cocotb drives, through the cache."""

import functools
import shutil
from collections.abc import Iterable, Mapping
from importlib.metadata import version
from pathlib import Path

from cocotb_tools import config

from ...host.sim.netlist import TOP
from ...host.tools.cache import cached
from ...host.tools.programs import run_tool
from ...host.tools.verilate import workshop
from ...host.tools.verilator import find_verilator
from .verilog import Location

# cocotb asks for this one.
_OLDEST_VERILATOR = "5.036"
_VERILATOR_FLAGS = (
    *("--cc", "--vpi", "--prefix", "Vtop", "--top-module", TOP, "--Mdir", "."),
    *("-Wno-fatal", "-Wno-lint", "-Wno-style", "--timescale", "1ns/1ns", "--no-timing"),
    # Wide operations stay calls, which halves the time to compile a wide core.
    *("-fno-expand", "--output-split", "0"),
)

# A bench runs few cycles, so compiling dominates, and nothing is optimised. Verilator's library and
# headers take longer than a small core does, so they are compiled once for all cores.
_HEADERS = "".join(f'#include "verilated{part}.h"\n' for part in ("", "_dpi", "_vpi"))
_MAKEFILE = f"""
include Vtop.mk
# The library's default is too short for the widest ports, which cocotb reads as strings.
CPPFLAGS += -O0 -pthread -std=gnu++17 -DVL_VALUE_STRING_MAX_WORDS=1024

runtime.cpp:
\tprintf '#include "%s.cpp"\\n' $(VM_GLOBAL_FAST) $(VM_GLOBAL_SLOW) > $@

runtime: runtime.cpp
\t$(CXX) $(CXXFLAGS) $(CPPFLAGS) -c $< -o runtime.o
\t$(CXX) $(CXXFLAGS) $(CPPFLAGS) -x c++-header headers.h -o headers.h.gch

bench: Vtop__ALL.cpp
\t$(CXX) $(CXXFLAGS) $(CPPFLAGS) -include headers.h \\
\t    -include '{config.share_dir}/lib/verilator/verilator.cpp' $< runtime.o -o $@ \\
\t    $(LDFLAGS) $(LDLIBS) -L'{config.libs_dir}' -lcocotbvpi_verilator \\
\t    -Wl,-rpath,'{config.libs_dir}'
"""
_PRODUCTS = {"runtime": ("runtime.o", "headers.h.gch"), "bench": ("bench",)}


def build_simulator(verilog: str, inner: Iterable[Location] = ()) -> Path:
    """The simulator for the module ``TOP`` in ``verilog``.

    A bench can read and write the ports and the ``inner`` signals. Verilator is free to optimise
    all others away.
    """

    def build_runtime(folder: Path, log: Path) -> None:
        _make("runtime", _sources(f"module {TOP}(input clk); endmodule\n", ()), (), folder, log)

    def build(folder: Path, log: Path) -> None:
        runtime = cached("bench-runtime", _toolchain(), build_runtime)
        _make("bench", sources, [runtime / name for name in _PRODUCTS["runtime"]], folder, log)

    sources = _sources(verilog, inner)
    return cached("bench", [*_toolchain(), *sources.values()], build) / "bench"


def _sources(verilog: str, inner: Iterable[Location]) -> dict[str, str]:
    ports = (Location((), name) for name in ("clk", "rst", "request_*", "result_*"))
    rules = (f'public_flat_rw -module "{at.module}" -var "{at.name}"' for at in (*ports, *inner))
    return {"visible.vlt": "\n".join(["`verilator_config", *rules, ""]), "core.v": verilog}


@functools.cache
def _toolchain() -> tuple[str, ...]:
    """All that decides a simulator, other than its sources."""
    verilator = find_verilator(_OLDEST_VERILATOR)
    return (verilator.identity, version("cocotb"), *_VERILATOR_FLAGS, _MAKEFILE, _HEADERS)


def _make(
    target: str, sources: Mapping[str, str], libraries: Iterable[Path], folder: Path, log: Path
) -> None:
    """Builds ``target`` into ``folder``."""
    verilator = str(find_verilator(_OLDEST_VERILATOR).program)
    with workshop({**sources, "Makefile": _MAKEFILE, "headers.h": _HEADERS}) as work:
        for library in libraries:
            (work / library.name).symlink_to(library)
        for command in ([verilator, *_VERILATOR_FLAGS, *sources], ["make", target]):
            run_tool(command, purpose="build the bench", cwd=work, log=log)
        for name in _PRODUCTS[target]:
            shutil.move(work / name, folder)
