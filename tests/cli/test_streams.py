"""The command, when a stream or a disk lets it down."""

import os
import resource
import subprocess
import sys
from pathlib import Path

import pytest

from xgcd.cli.results import print_row
from xgcd.tb.lib.marks import needs_verilator

# It needs no compiler, so a limit on the size of files meets only the file that is meant.
JOB = "poly-invert --ring 2:x^2+1 --simulator amaranth"
# The tests of the command build this simulator too.
TRACED = "--width 32 --steps 1"

needs_full_device = pytest.mark.skipif(not Path("/dev/full").exists(), reason="no /dev/full")


def run(line, *, file_size=resource.RLIM_INFINITY, **options):
    return subprocess.run(
        [sys.executable, "-B", "-m", "xgcd.cli", *line.split()],
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (file_size, file_size)),
        check=False,
    )


@pytest.mark.parametrize(("line", "status"), [(f"{JOB} 1", 0), ("invert 3 z", 2)])
def test_messages_that_nobody_reads_change_no_status(line, status):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as pipe:
        done = run(line, stderr=pipe)
    assert (done.returncode, bool(done.stdout)) == (status, status == 0)


@needs_full_device
@pytest.mark.parametrize("line", [f"{JOB} 1 --lanes 4", "presets"])
def test_a_full_standard_output_is_named(line):
    with Path("/dev/full").open("w") as full:
        done = run(line, stdout=full)
    assert done.returncode == 2
    assert done.stderr == "xgcd: error: standard output: No space left on device\n"


def test_no_room_for_the_batch():
    done = run("gcd --batch -", input="a,b\n" + "3,7\n" * 200, file_size=1000)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "cannot keep the batch in a temporary file" in done.stderr


@pytest.mark.parametrize(
    "line",
    [
        f"{JOB} 1 --trace",
        pytest.param(f"gcd 3 7 {TRACED} --simulator verilator --trace", marks=needs_verilator),
        pytest.param("generate --engine sict --width 8 -o", marks=pytest.mark.slow),
        "sweep --engine sict --width 8 --stage cycles --samples 1 --simulator amaranth -o",
    ],
    ids=lambda line: line.split()[0],
)
def test_with_no_room_for_a_file_the_old_one_stays(tmp_path, line):
    assert run(f"{line} out.csv", cwd=tmp_path).returncode == 0  # This also fills the cache.
    old = (tmp_path / "out.csv").read_bytes()
    done = run(f"{line} out.csv", cwd=tmp_path, file_size=len(old) // 2)
    assert done.returncode == 2
    assert done.stderr.splitlines()[-1] == "xgcd: error: cannot write out.csv: File too large"
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [old]


def test_a_result_does_not_wait_for_the_next(tmp_path, monkeypatch):
    with (tmp_path / "out").open("w") as out:
        monkeypatch.setattr(sys, "stdout", out)
        print_row({"inverse": 5, "cycles": 9}, first=True, json=False)
        assert (tmp_path / "out").read_text() == "inverse,cycles\n5,9\n"
