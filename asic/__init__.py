"""Cores on sky130: the estimate of area and period, and the sweep that compares designs by it."""

from .circuit import Circuit
from .estimate import Estimate, estimate
from .toolchain import find_toolchain

__all__ = ["Circuit", "Estimate", "estimate", "find_toolchain"]
