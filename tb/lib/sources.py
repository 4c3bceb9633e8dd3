"""The package's own source files, for tests that read them or put a fault into a copy."""

import shutil
from pathlib import Path

import xgcd

#: The folder that holds the subpackages. In a checkout, ``xgcd.__file__`` is elsewhere.
SOURCES = Path(__file__).absolute().parents[2]
SUBPACKAGES = sorted(file.parent.name for file in SOURCES.glob("*/__init__.py"))


def copy_package(folder: Path) -> Path:
    """Makes and returns ``folder/xgcd``, which is imported if ``folder`` is on ``PYTHONPATH``."""
    package = folder / "xgcd"
    compiled = shutil.ignore_patterns("__pycache__")
    for name in SUBPACKAGES:
        shutil.copytree(SOURCES / name, package / name, ignore=compiled)
    shutil.copy(xgcd.__file__, package)
    return package
