"""Cores on sky130: estimates, sweeps, hardening to GDS, and Tiny Tapeout projects."""

from .circuit import Circuit
from .estimate import Estimate, estimate
from .toolchain import find_toolchain

__all__ = ["Circuit", "Estimate", "estimate", "find_toolchain"]
