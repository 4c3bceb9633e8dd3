"""The ``poly`` engine: constant-time inversion of polynomials over a prime field."""

from .engine import PolyEngine

ENGINE = PolyEngine
