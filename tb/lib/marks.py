"""Marks for tests, and marks and names for single cases of them."""

import re

import pytest

from ...host.tools.programs import find_tool
from ...model import Design

needs_verilator = pytest.mark.skipif(not find_tool("verilator"), reason="Verilator is missing")


def slow(*values: object) -> object:
    """A case that runs only with ``-m slow``."""
    return pytest.param(*values, marks=pytest.mark.slow)


def short_name(design: Design) -> str:
    """A name for ``pytest -k``, with the switches that were changed: ``pm17-4-2-inverse_only``."""
    size = getattr(design, design.description.size_option)
    parts = [f"{design.engine}{size}", *re.findall(r"\d+", design.tuning)]
    for name in design.changes:
        if isinstance(value := getattr(design, name), bool):
            parts.append(name if value else f"no_{name}")
    if design.modulus:
        parts.append(f"modulo_{design.modulus}")
    return "-".join(parts)
