"""Mbed TLS's source, and the paths from which its example's modules are imported."""

import sys
from pathlib import Path

import pytest

_ROOT = Path(__file__).resolve().parents[2]
sys.path += [str(_ROOT / folder) for folder in ("driver/tests", "driver/soc", "examples/mbedtls")]


@pytest.fixture(scope="session")
def source():
    folder = Path(sys.prefix, "mbedtls")
    if not folder.is_dir():
        pytest.skip("Mbed TLS's source is missing: `make setup-c` brings it on Debian")
    return folder
