"""Cores on sky130: the estimate of area and period, and the sweep that compares designs by it."""

from .circuit import Circuit
from .estimate import STAGES, Estimate, estimate
from .toolchain import EstimateTools, find_toolchain

__all__ = ["STAGES", "Circuit", "Estimate", "EstimateTools", "estimate", "find_toolchain"]
