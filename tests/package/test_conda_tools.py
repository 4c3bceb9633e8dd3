"""``make setup`` takes what conda-forge has for a system, and says what it has not."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts" / "conda_tools.py"
PINS = ["verilator=5.052", "yosys=0.69", "clang=22.1.0", "valgrind=3.27.1"]

# It has only the packages in the file `channel`, and lists those it installs in `installed`.
CONDA = """#!/bin/sh
while [ "$1" != conda-forge ]; do shift; done
shift
list=installed
if [ "$1" = --dry-run ]; then list=/dev/null; shift; fi
for package; do grep -qxF "$package" channel || exit 1; done
echo "$@" > $list
"""


@pytest.fixture
def install(tmp_path):
    """Gives the status, the messages, what was installed, and what is on record as skipped."""

    def run(*channel):
        (tmp_path / "channel").write_text("\n".join(channel))
        (tmp_path / "conda").write_text(CONDA)
        (tmp_path / "conda").chmod(0o755)
        command = [sys.executable, SCRIPT, "./conda", "prefix", *PINS]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        files = (tmp_path / "installed", tmp_path / "prefix" / "skipped")
        lists = (file.read_text().split() if file.exists() else None for file in files)
        return done.returncode, done.stderr.splitlines(), *lists

    return run


def test_with_every_pin_there_is_nothing_to_say(install):
    assert install("zlib", *PINS) == (0, [], PINS, None)


def test_another_version_serves_unless_it_is_too_old(install):
    status, said, installed, skipped = install("zlib", "verilator=5.052", "yosys", "clang")
    assert (status, installed, skipped) == (0, ["verilator=5.052", "clang"], ["yosys", "valgrind"])
    starts = ("skipping yosys,", "clang=22.1.0 cannot", "skipping valgrind,")
    assert all(line.startswith(start) for line, start in zip(said, starts, strict=True))


def test_a_channel_out_of_reach_is_a_failure_and_no_reason_to_skip(install):
    assert install() == (1, [], None, None)
