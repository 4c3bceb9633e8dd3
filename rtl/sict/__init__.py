"""The short-iteration engine: Jin and Miyaji's algorithm, a digit at a time, in the least area."""

from .engine import ShortIterationEngine

ENGINE = ShortIterationEngine
