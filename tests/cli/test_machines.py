"""The command, on machines that differ from the one that it is developed on."""

import json
import os
import resource
import shlex
import subprocess
import sys

import pytest

from tests.support.command import script
from xgcd.host import ToolError
from xgcd.host.simulator import open_simulator
from xgcd.host.tools.processes import run_tool, scratch_folder
from xgcd.host.tools.verilator import find_verilator
from xgcd.model import Design, Request
from xgcd.tb.lib.marks import needs_verilator

SMALL = "--engine sict --width 8"


# What Python lacks on Windows. It has a lock of its own there, in place of fcntl's.
AS_ON_WINDOWS = """
import os, select, signal, sys, warnings
for name in "fcntl grp pty pwd resource termios tty".split():
    sys.modules[name] = None
for name in "fchown fork getpgid getuid killpg mkfifo nice setsid wait4".split():
    delattr(os, name)
kept = "SIGABRT SIGFPE SIGILL SIGINT SIGSEGV SIGTERM SIG_DFL SIG_IGN".split()
for name in dir(signal):
    if name.startswith(("SIG", "pthread_", "sigwait", "alarm")) and name not in kept:
        delattr(signal, name)
signal.Signals = [each for each in signal.Signals if each.name in kept]
warnings.filterwarnings("ignore", "only soft file lock")
"""


def python(*arguments, addresses=None, **variables):
    def limit():
        if addresses:
            resource.setrlimit(resource.RLIMIT_AS, (addresses, addresses))

    return subprocess.run(
        [sys.executable, *arguments],
        env=os.environ | {name: str(value) for name, value in variables.items()},
        preexec_fn=limit,
        capture_output=True,
        text=True,
        check=False,
    )


def xgcd(line, **conditions):
    return python("-m", "xgcd.cli", *line.split(), **conditions)


@pytest.fixture
def windows(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(AS_ON_WINDOWS)
    path = os.pathsep.join([str(tmp_path), *sys.path])
    return {"PYTHONPATH": path, "XGCD_CACHE": tmp_path / "cache"}


def test_without_what_windows_lacks(windows, tmp_path):
    done = xgcd(f"generate {SMALL} -o {tmp_path}/core.v", **windows)
    assert done.returncode == 0, done.stderr
    assert "module xgcd(" in (tmp_path / "core.v").read_text()
    for job, key, value in (("gcd 240 46", "gcd", "0x2"), ("invert 3 7", "inverse", "0x5")):
        done = xgcd(f"{job} {SMALL} --simulator amaranth --json --trace {tmp_path}/w", **windows)
        assert done.returncode == 0, done.stderr
        assert json.loads(done.stdout)[key] == value


def test_the_cache_needs_no_fcntl(windows):
    code = "from xgcd.host.tools.cache import cached; cached('thing', [], lambda folder, log: None)"
    python("-c", code, **windows).check_returncode()
    assert list(windows["XGCD_CACHE"].glob("thing-*/digest"))


def test_a_sweep_says_that_it_needs_fork(windows, tmp_path):
    done = xgcd(f"sweep {SMALL} --stage cycles -o {tmp_path}/sweep.csv", **windows)
    assert done.returncode == 3
    assert "this needs fork" in done.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("echo Verilator 4.038 2020-07-11", r"Verilator 4\.038, at .*, is older than 5\.006"),
        ("exit 1", "Verilator does not run"),
    ],
)
def test_amaranth_stands_in_for_an_unusable_verilator(tmp_path, monkeypatch, answer, reason):
    script(tmp_path / "verilator", answer)
    monkeypatch.setattr("xgcd.host.tools.programs._search_path", lambda: [str(tmp_path)])
    monkeypatch.setenv("XGCD_CACHE", str(tmp_path / "cache"))
    messages, design = [], Design(engine="sict", width=8)
    with open_simulator(design, notify=messages.append) as simulator:
        assert (simulator.backend, simulator.run(Request(3, 7)).result.x) == ("amaranth", 5)
    with pytest.raises(ToolError, match=reason) as failure:
        open_simulator(design, backend="verilator").__enter__()
    assert messages == [f"{failure.value.reason}: using Amaranth's own, much slower simulator"]
    assert not list(tmp_path.glob("cache/runtime-*"))


@pytest.mark.slow
@needs_verilator
def test_a_verilator_with_no_rule_for_its_library(tmp_path, monkeypatch):
    """Before 5.020, the makefile that it writes has none."""
    real = find_verilator().path
    strip = "test ! -e Vcore.mk || sed -i.old '/^libverilated.a:/d' Vcore.mk"
    older = script(tmp_path / "verilator", f'{shlex.quote(str(real))} "$@" && {{ {strip}; }}')
    monkeypatch.setattr("xgcd.host.tools.verilator.find_tool", lambda name: older)
    monkeypatch.setenv("XGCD_CACHE", str(tmp_path / "cache"))
    with open_simulator(Design(engine="sict", width=8), backend="verilator") as simulator:
        assert simulator.run(Request(3, 7)).result.x == 5


# No folder can be made below a file, even by root.
RESTRICTIONS = {
    "ulimit -v": {"addresses": 2_000_000 * 1024},
    "an unwritable cache": {"XDG_CACHE_HOME": f"{__file__}/cache"},
}


@pytest.mark.parametrize("restriction", RESTRICTIONS)
def test_a_restriction_changes_no_verilog(restriction):
    done = xgcd(f"generate {SMALL} -o -", **RESTRICTIONS[restriction])
    assert (done.returncode, done.stdout) == (0, xgcd(f"generate {SMALL} -o -").stdout)


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        ("virtual memory exhausted: Cannot allocate memory", ": Cannot allocate memory"),
        ("memory allocation of 64 bytes failed", ": memory allocation of 64 bytes failed"),
        ("OSError: [Errno 30] Read-only file system: /a", ": Read-only file system"),
        ("make: g++: No such file or directory", ": g++: No such file or directory"),
        ("core.v:1: syntax error", ""),
    ],
)
def test_a_tool_that_blames_the_machine_is_quoted(tmp_path, output, cause):
    tool, log = script(tmp_path / "tool", f"echo '{output}'; exit 1"), tmp_path / "log"
    with pytest.raises(ToolError) as failure:
        run_tool([tool], purpose="work", cwd=tmp_path, log=log)
    assert str(failure.value) == f"cannot work: tool exited with status 1{cause} (log: {log})"


def test_tools_never_get_a_temporary_folder_with_a_space(tmp_path, monkeypatch):
    (tmp_path / "a b").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "a b"))
    monkeypatch.setattr("tempfile.tempdir", None)
    tool = script(tmp_path / "tool", 'test -d "$TMPDIR" && echo "$TMPDIR"')
    run_tool([tool], purpose="work", cwd=tmp_path, log=tmp_path / "log")
    with scratch_folder({}) as folder:
        assert " " not in str(folder) + (tmp_path / "log").read_text().splitlines()[-1]
