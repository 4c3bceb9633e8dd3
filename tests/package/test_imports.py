"""Imports run one way, from the command line down to the model."""

import ast
import sys
from importlib.util import resolve_name

import pytest

from xgcd.tb.lib.sources import SOURCES, SUBPACKAGES

LAYERS = [["model"], ["rtl"], ["host"], ["tb", "formal", "fpga", "asic"], ["cli"]]
LEVELS = {folder: level for level, folders in enumerate(LAYERS) for folder in folders}
# This bench works a simulated board through the command line.
ABOVE_ALL = "xgcd/tb/board/"


def imported(source, package):
    """The full name of all that ``source`` imports, within its functions too."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def imports_of(folder):
    """Each file of a folder, with each name that it imports."""
    for path in sorted((SOURCES / folder).rglob("*.py")):
        file = "xgcd" / path.relative_to(SOURCES)
        for name in imported(path.read_bytes(), ".".join(file.parent.parts)):
            yield file.as_posix(), name


def is_allowed(folder, name):
    top, other, *_ = *name.split("."), None
    return top != "xgcd" or other == folder or LEVELS.get(other, -1) < LEVELS[folder]


def test_every_folder_has_a_layer():
    assert set(SUBPACKAGES) == LEVELS.keys()


@pytest.mark.parametrize("folder", LEVELS)
def test_a_folder_imports_only_from_lower_layers(folder):
    wrong = [(file, name) for file, name in imports_of(folder) if not is_allowed(folder, name)]
    assert not [(file, name) for file, name in wrong if not file.startswith(ABOVE_ALL)]


def test_the_model_is_plain_python():
    packages = {name.split(".")[0] for _, name in imports_of("model")}
    assert packages - sys.stdlib_module_names == {"xgcd"}


@pytest.mark.parametrize(
    "source",
    [
        "import xgcd.cli",
        "from xgcd import asic",
        "from ... import fpga",
        "def late():\n    from ...cli.app import main",
    ],
)
def test_each_way_to_import_upwards_or_sideways_is_seen(source):
    (name,) = imported(source, "xgcd.formal.jump")
    assert not is_allowed("formal", name)
