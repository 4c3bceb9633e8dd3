"""Marking single cases of a parametrised test."""

import pytest


def slow(*values: object) -> object:
    """A case that runs only with ``-m slow``."""
    return pytest.param(*values, marks=pytest.mark.slow)
