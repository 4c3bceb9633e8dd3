"""Imports run one way, from the command line down to the model. pyproject.toml has the layers."""

import sys

import grimp
import pytest

from xgcd.host.tools.installed import require_tool
from xgcd.host.tools.processes import run_process
from xgcd.tb.lib.sources import SOURCES, copy_package


@pytest.fixture
def package(tmp_path):
    """import-linter needs the subpackages inside the package's folder, as when it is installed."""
    return copy_package(tmp_path)


def lint(package):
    command = [require_tool("lint-imports"), "--config", SOURCES / "pyproject.toml"]
    return run_process(command, cwd=package.parent)


def test_a_folder_imports_only_from_lower_layers(package):
    done = lint(package)
    assert done.returncode == 0, done.stdout + done.stderr


def test_every_folder_needs_a_layer(package):
    (package / "stray").mkdir()
    (package / "stray" / "__init__.py").touch()
    done = lint(package)
    assert done.returncode == 1 and "- xgcd.stray" in done.stdout


@pytest.mark.parametrize(
    "source",
    [
        "import xgcd.cli",
        "from xgcd import asic",
        "from ... import fpga",
        "def late():\n    from ...cli.app import main",
    ],
)
def test_each_way_to_import_upwards_or_sideways_is_seen(package, source):
    (package / "formal" / "jump" / "wrong.py").write_text(source)
    done = lint(package)
    assert done.returncode == 1 and "xgcd.formal.jump.wrong -> " in done.stdout


def test_the_model_is_plain_python(package, monkeypatch):
    monkeypatch.syspath_prepend(package)
    graph = grimp.build_graph("model", include_external_packages=True, cache_dir=None)
    assert {name.split(".")[0] for name in graph.modules} - sys.stdlib_module_names == {"model"}
