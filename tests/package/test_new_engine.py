"""An engine is its own folders and an entry in the registry. ``plain_engine/`` is such a one."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from xgcd.tb.lib.marks import needs_verilator
from xgcd.tb.lib.sources import copy_package

DESIGN = "--engine plain --width 8"
NAMED = [("_NAMES = (", '_NAMES = ("plain", ')]
WITH_OPTIONS = [
    *NAMED,
    ("from .pm import", "from .plain import PlainOptions\nfrom .pm import"),
    ("class AllOptions(", "class AllOptions(PlainOptions, "),
]


def install(folder, edits):
    """Returns a function that runs Python on a copy of xgcd, with the engine and ``edits``."""
    package = copy_package(folder)
    shutil.copytree(Path(__file__).with_name("plain_engine"), package, dirs_exist_ok=True)
    shutil.copy(Path(__file__).parents[1] / "released/sweep-1.csv", folder)
    registry = package / "model/engines/__init__.py"
    text = registry.read_text("utf-8")
    for old, new in edits:
        assert text.count(old) == 1
        text = text.replace(old, new)
    registry.write_text(text, "utf-8")

    def python(line, status=0):
        done = subprocess.run(
            [sys.executable, *line.split()],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": str(folder)},
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    return python


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    return install(tmp_path_factory.mktemp("plain"), WITH_OPTIONS)


def test_it_inverts_and_has_its_flag(python):
    printed = python(f"-m xgcd.cli invert 9 251 {DESIGN} --extra-cycles 3 --simulator amaranth")
    assert printed.split() == ["inverse", "28", "cycles", "24", "iterations", "19"]


def test_it_is_on_a_bus_and_in_fusesoc(python):
    assert "plain engine, 8 bits, 0 extra" in python(
        f"-m xgcd.cli generate {DESIGN} --bus apb -o -"
    )
    assert "XGCD_ENGINE_PLAIN UINT32_C(0xF)" in python("-m xgcd.cli registers")
    assert "extra_cycles" in python("-m xgcd.cli fusesoc --help")


def test_it_makes_a_tiny_tapeout_project_before_it_is_measured(python):
    printed = python(f"-m xgcd.cli generate {DESIGN} --tiny-tapeout chip --author me")
    assert "tiles at 20 ns" in printed and "no plain core has been measured" in printed


def test_a_sweep_varies_its_option_and_reads_old_and_new_files(python):
    python(f"-m xgcd.cli sweep {DESIGN} --stage cycles --samples 2 --simulator amaranth -o new.csv")
    assert "no design with an area" in python("-m xgcd.cli sweep --redraw new.csv", status=2)
    assert len(python(f"-m xgcd.cli sweep {DESIGN} --list").splitlines()) == 2
    assert "wrote old.svg" in python("-m xgcd.cli sweep --redraw sweep-1.csv --plot old.svg")


def test_it_has_its_proofs(python):
    assert "FAILED" not in python("-m xgcd.formal residue-plain unaccepted-plain wipe-plain")


@needs_verilator
@pytest.mark.slow
def test_the_shared_benches_take_it(python):
    assert " passed" in python("-m pytest xgcd/tb/gcd xgcd/tb/peripheral -k plain")


def test_options_that_the_registry_lacks_are_named(tmp_path):
    printed = install(tmp_path, NAMED)("-m xgcd.cli presets", status=1)
    assert "PlainOptions must be a base of AllOptions" in printed
