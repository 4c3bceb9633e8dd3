"""Settings and fixtures shared by the unit tests and the benches."""

import json
import os
import shlex
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

from tests.support.command import Outcome
from xgcd import cli
from xgcd.asic import find_toolchain
from xgcd.asic.harden.librelane import find_librelane
from xgcd.host import ToolError
from xgcd.host.tools.programs import find_tool, tool_environment
from xgcd.host.tools.verilator import NoVerilatorError

# Tests keep their simulators out of the user's own cache.
os.environ.setdefault("XGCD_CACHE", str(Path(__file__).parent / "build" / "cache"))

# Tests run make in their own temporary folders, so those need a path that the tools can take.
tempfile.tempdir = tool_environment().get("TMPDIR") or None
# Tests start hundreds of Python processes, and each would compile the package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# A run in the background starts with SIGINT ignored, and would hand that down to the programs that
# the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    """Skips a test that needs Verilator or Yices, on a system where `make setup` found none."""
    try:
        return (yield)
    except NoVerilatorError as error:
        if (program := find_tool("verilator")) and program.is_relative_to(sys.prefix):
            raise
        pytest.skip(error.reason)
    except (ToolError, AssertionError) as error:
        if "yices-smt2 is not on PATH" in str(error) and not find_tool("yices-smt2"):
            pytest.skip("Yices is not installed")
        raise


pytest_runtest_setup = pytest_runtest_call


@pytest.fixture(autouse=True)
def _recursion_limit():
    """The proofs' decision diagrams raise it for good, so deep JSON would crash a later test."""
    limit = sys.getrecursionlimit()
    yield
    sys.setrecursionlimit(limit)


@pytest.fixture(scope="session")
def vectors():
    """Reads the rows of a JSON Lines file in the folder ``$XGCD_VECTORS``, or skips the test.

    These are the files, their columns, and where the values in our copies come from:

    - gcd.jsonl: a, b, gcd. The tests of BoringSSL, OpenSSL and Go's math/big.
    - modinv.jsonl: x, m, inverse. The tests of libsecp256k1 and BoringSSL, and public bug reports.
    - slow-inputs.jsonl: a, b, even, odd, iterations. A search for operands on which pm runs long.
    - classgroup.jsonl: discriminant, iterations, a, b, c, seed, bits, chia_form. chiavdf 1.2.0,
      squaring (2, 1, c).
    - sntrup761.jsonl: ring, poly, inverse. NTRU Prime's round 3 known-answer keys, and FLINT.

    In ``make test``, the GCD and inverse rows all go through pm, and those that fit a 64-bit core
    or a 256-bit inverter through jump too.
    """

    def read(name):
        folder = os.environ.get("XGCD_VECTORS")
        if not folder:
            pytest.skip("XGCD_VECTORS names no folder of test vectors")
        lines = Path(folder, name).read_text(encoding="utf-8").splitlines()
        rows = [json.loads(line) for line in lines if line.strip()]
        assert rows, f"{name} holds no vectors"
        return rows

    return read


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty folder, in which the test runs."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def xgcd(capsys, folder):
    """Runs the command in this process. ``line`` is split as by a shell, and ``words`` are not."""
    return lambda line, *words: Outcome(cli.run([*shlex.split(line), *words]), *capsys.readouterr())


@pytest.fixture
def tool(tmp_path):
    """Runs a tool beside ``core.v``, which holds the given text, and returns what it prints."""

    def run(text, name, *arguments):
        program = find_tool(name)
        if not program and name in ("iverilog", "vvp", "verilator"):
            pytest.skip(f"{name} is not installed")
        (tmp_path / "core.v").write_text(text, encoding="utf-8")
        done = subprocess.run(
            [program or name, *arguments],
            cwd=tmp_path,
            env=tool_environment(),
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.fixture
def lint(tool):
    """Fails the test if Verilator warns of anything in the given text."""
    return lambda text: tool(
        text, "verilator", "--lint-only", "-Wall", "-Wno-DECLFILENAME", "core.v"
    )


@pytest.fixture
def icarus(tool):
    """Runs the given text, which has its own bench, and returns what that prints."""

    def run(text, standard="2005"):
        tool(text, "iverilog", f"-g{standard}", "-o", "bench", "core.v")
        return tool(text, "vvp", "bench")

    return run


@pytest.fixture(scope="session")
def toolchain():
    """Yosys, OpenROAD and the sky130 PDK. Without them, the test is skipped."""
    return _found_or_skipped(find_toolchain)


@pytest.fixture(scope="session")
def librelane():
    """LibreLane and the sky130 PDK. Without them, the test is skipped."""
    return _found_or_skipped(find_librelane)


def _found_or_skipped(find):
    try:
        return find()
    except ToolError as error:
        if error.log:  # A tool that is there and does not run is a failure.
            raise
        pytest.skip(str(error))
