"""Marks for tests, and for single cases of them."""

import pytest

from ...host.tools.programs import find_tool

needs_verilator = pytest.mark.skipif(not find_tool("verilator"), reason="Verilator is missing")


def slow(*values: object) -> object:
    """A case that runs only with ``-m slow``."""
    return pytest.param(*values, marks=pytest.mark.slow)
