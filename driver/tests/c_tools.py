"""Finding the C tools, and building the library and programs with them."""

import atexit
import functools
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from xgcd.host.tools.programs import find_tool, tool_environment

DRIVER = Path(__file__).resolve().parents[1]
PREFIX = Path(sys.prefix, "c-tools")

STRICT = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-Wvla"]
STRICT += ["-Werror"]
SANITIZE = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
RV32IM = ["--target=riscv32-unknown-elf", "-march=rv32im", "-mabi=ilp32"]

# Where `make setup-c` puts GMP and Valgrind's headers. Without it, the system's serve.
INCLUDE_FLAGS = ["-isystem", str(PREFIX / "include")] if PREFIX.is_dir() else []
LINK_FLAGS = [f"-L{PREFIX}/lib", f"-Wl,-rpath,{PREFIX}/lib"] if PREFIX.is_dir() else []

_OTHER_NAMES = {"gcc": "x86_64-conda-linux-gnu-gcc", "g++": "x86_64-conda-linux-gnu-g++"}
# What the user's shell may have set for other builds, and the library's Makefile would obey.
_MAKE_VARIABLES = {"CC", "AR", "CFLAGS", "CPPFLAGS", "LDFLAGS", "BUILD", "PREFIX", "DESTDIR", "PIC"}


def missing(what):
    """Skip the test for want of ``what``, or fail it if ``make setup-c`` got every tool."""
    if PREFIX.is_dir() and not (PREFIX / "skipped").exists():
        pytest.fail(f"{what} is missing, although {PREFIX} exists")
    pytest.skip(f"{what} is missing: run `make setup-c`")


def tool(name):
    """The path of a program that the test cannot do without."""
    return find_tool(name) or find_tool(_OTHER_NAMES.get(name, name)) or missing(name)


def emulator(processor):
    """The QEMU that runs Linux programs of ``processor``. Without it the test is skipped."""
    found = find_tool(f"qemu-execve-{processor}") or find_tool(f"qemu-{processor}")
    return found or pytest.skip(f"qemu-{processor} is not installed")


def run(*command, check=True, variables=None, **options):
    """Run a command in the tools' environment. With ``check``, a failure shows its output."""
    environment = {k: v for k, v in tool_environment().items() if k not in _MAKE_VARIABLES}
    command = [str(part) for part in command]
    done = subprocess.run(
        command,
        env=environment | (variables or {}),
        capture_output=True,
        text=True,
        check=False,
        **options,
    )
    if check and done.returncode:
        output = f"{done.stdout[-2000:]}\n{done.stderr[-6000:]}"
        pytest.fail(f"{shlex.join(command)} gave {done.returncode}:\n{output}", pytrace=False)
    return done


def need_header(compiler, header):
    """Go on only if ``compiler`` finds ``header``, such as ``gmp.h``."""
    command = [tool(compiler), *INCLUDE_FLAGS, "-E", "-x", "c", "-"]
    if run(*command, input=f"#include <{header}>\n", check=False).returncode:
        missing(header)


def make(*targets, driver=DRIVER, check=True, **variables):
    """Run the library's Makefile, or that of a copy in ``driver``."""
    settings = [f"{name}={value}" for name, value in variables.items()]
    return run(tool("make"), "-C", driver, *targets, *settings, check=check)


def build_library(folder, compiler, flags, driver=DRIVER, **variables):
    """``libxgcd.a``, built in ``folder`` as a user would, but with warnings as errors."""
    cflags = shlex.join(["-Werror", *flags])
    make(driver=driver, BUILD=folder, CC=tool(compiler), AR=tool("ar"), CFLAGS=cflags, **variables)
    return Path(folder, "libxgcd.a")


@functools.cache
def shared_library(compiler, *flags, **variables):
    """The same, but built once for all the tests that ask for these flags."""
    folder = tempfile.mkdtemp(prefix="xgcd-c-")
    atexit.register(shutil.rmtree, folder)
    return build_library(folder, compiler, flags, **variables)


def shared_archives(compiler, limb, *flags):
    """What to link for the integer calls, in order. Only the fallback is built for each limb."""
    integers = {"SOURCES": "$(filter-out src/poly/%,$(wildcard src/*.c src/*/*.c))"}
    whole = shared_library(compiler, *flags, "-DXGCD_LIMB_BITS=64", **integers)
    if limb == 64:
        return [whole]
    only = {"SOURCES": "$(wildcard src/bingcd/*.c)"}
    fallback = shared_library(compiler, *flags, f"-DXGCD_LIMB_BITS={limb}", **only)
    # All of it goes in first, so that the linker takes no part of the other size's.
    return ["-Wl,--whole-archive", fallback, "-Wl,--no-whole-archive", whole]


def build_program(output, compiler, inputs, flags=()):
    """Compile and link ``inputs``, which are sources, objects, archives and ``-l`` options."""
    includes = [f"-I{DRIVER / 'include'}", *INCLUDE_FLAGS]
    run(tool(compiler), *STRICT, *includes, *flags, *inputs, *LINK_FLAGS, "-o", output)
    return Path(output)
